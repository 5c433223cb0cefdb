import { runIndex } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { Answer } from '../common/answer.tsx';
import { StoryPage } from './story-page.tsx';
import './story-view.css';

export function StoryView() {
  const run = runIndex.value;
  const query = useQuery((engine) => engine.story.story(run), [run]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and a story may hold nothing to focus
    <section class="story-view" aria-label="Story of the run" key={run} tabIndex={0} aria-busy={query.pending}>
      <Answer query={query}>{(story) => <StoryPage story={story} />}</Answer>
    </section>
  );
}
