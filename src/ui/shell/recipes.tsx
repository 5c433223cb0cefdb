import { useState } from 'preact/hooks';
import { RECIPES } from '../../model/recipes.ts';
import { copyText } from '../../state/clipboard.ts';
import { attempt } from '../../state/notices.ts';
import { Copy } from '../common/icons.tsx';
import './welcome.css';

export function Recipes() {
  const [chosen, setChosen] = useState(0);
  const { intro, code, checked } = RECIPES[chosen];
  const copy = () => attempt(() => copyText(code, 'Recipe copied.'));
  return (
    <div class="recipes">
      <div class="recipe-head">
        <select
          class="field"
          aria-label="Framework"
          value={chosen}
          onChange={({ currentTarget }) => setChosen(currentTarget.selectedIndex)}
        >
          {RECIPES.map(({ framework, language }, index) => (
            <option key={index} value={index}>
              {framework} ({language})
            </option>
          ))}
        </select>
        <button type="button" class="button" onClick={copy}>
          <Copy aria-hidden="true" /> Copy
        </button>
      </div>
      <p>{intro.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</p>
      <pre>{code}</pre>
      <p class="muted">{checked === 'run' ? 'Run against the real SDK.' : 'Checked against upstream source only.'}</p>
    </div>
  );
}
