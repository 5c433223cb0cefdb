import { formatCount } from '../../model/format.ts';
import { CATEGORIES, type Category } from '../../model/redaction.ts';
import { CATEGORY_WORDS, type Tally } from '../../model/review.ts';
import { rules } from '../../state/redaction.ts';
import { applyRules, browse, browsing, toggled } from './review-state.ts';

function KindFilter({ category, count }: { category: Category | null; count: number | undefined }) {
  return (
    <button
      type="button"
      class={count ? '' : 'muted'}
      aria-pressed={browsing.value.category === category}
      onClick={() => browse({ category, first: 0 })}
    >
      <span class="ellipsis">{category ? CATEGORY_WORDS[category] : 'All kinds'}</span>{' '}
      <span class="review-count">{formatCount(count ?? null)}</span>
    </button>
  );
}

/** Each kind has a box that says whether it is hidden, and a button that lists only its findings. */
export function KindList({ tally }: { tally: Tally | undefined }) {
  const { categoriesOff } = rules.value;
  return (
    <ul class="review-kinds" aria-label="Kinds">
      <li>
        <span class="review-kinds-head" aria-hidden="true">
          Hide
        </span>
        <KindFilter category={null} count={tally && tally.hidden + tally.leftIn} />
      </li>
      {CATEGORIES.map((category) => (
        <li key={category}>
          <label>
            <input
              type="checkbox"
              checked={!categoriesOff.includes(category)}
              onChange={({ currentTarget }) =>
                applyRules({ categoriesOff: toggled(categoriesOff, category, !currentTarget.checked) })
              }
            />
            <span class="visually-hidden">Hide {CATEGORY_WORDS[category]}</span>
          </label>
          <KindFilter category={category} count={tally?.found[category]} />
        </li>
      ))}
    </ul>
  );
}
