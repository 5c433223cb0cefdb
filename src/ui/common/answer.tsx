import type { ComponentChildren } from 'preact';
import { FILE_CHANGED } from '../../model/engine.ts';
import { chooseFiles } from '../../state/open.ts';
import type { Query } from '../../state/use-query.ts';
import './common.css';

/** Shows a query's answer, or that it is on its way, or why there is none. */
export function Answer<T>({ query, children }: { query: Query<T>; children(value: T): ComponentChildren }) {
  if (query.error) {
    const changed = query.error.includes(FILE_CHANGED);
    return (
      <p class="waiting">
        {query.error}{' '}
        <button type="button" class="link" onClick={changed ? () => chooseFiles('open') : query.retry}>
          {changed ? 'Choose the file' : 'Try again'}
        </button>
      </p>
    );
  }
  if (query.value !== undefined) return <>{children(query.value)}</>;
  return (
    <p class="waiting slow" aria-busy="true">
      Working…
    </p>
  );
}
