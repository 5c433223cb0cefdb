import { formatCount } from '../../model/format.ts';
import { ChevronLeft, ChevronRight } from '../common/icons.tsx';

interface PagerProps {
  /** What is paged, in the plural. */
  of: string;
  first: number;
  size: number;
  total: number;
  onChange(first: number): void;
}

/** It wraps around, so that no button is ever disabled under the focus and the last page is one step away. */
export function Pager({ of, first, size, total, onChange }: PagerProps) {
  if (total <= size) return null;
  const span = Math.ceil(total / size) * size;
  const turn = (by: number) => onChange((first + by + span) % span);
  return (
    <div class="review-pager">
      <span class="muted" aria-live="polite">
        {formatCount(first + 1)}–{formatCount(Math.min(total, first + size))} of {formatCount(total)}
      </span>
      <button type="button" class="chip" aria-label={`Previous ${of}`} onClick={() => turn(-size)}>
        <ChevronLeft />
      </button>
      <button type="button" class="chip" aria-label={`Next ${of}`} onClick={() => turn(size)}>
        <ChevronRight />
      </button>
    </div>
  );
}
