import type { StoryApi } from '../../../src/model/story.ts';
import { exportName } from '../../export/file-names.ts';
import { writeMarkdown, writePrompt } from '../../export/markdown.ts';
import { redactionNotice } from '../../export/report.ts';
import type { Context, TraceView } from '../../session/context.ts';
import { tellStory } from './story.ts';

export function createStoryApi(context: Context): StoryApi {
  async function shared(index: number) {
    const view = await context.share();
    return { raw: context.raw(), view, run: view.trace.runs[index] };
  }
  function tell(view: TraceView, run: number, payloads: boolean) {
    return context.task('Writing the story', (tick) =>
      tellStory(context.raw(), view, view.trace.runs[run], payloads, tick),
    );
  }
  return {
    story: (run) => tell(context.screen(), run, true),
    async report(index, payloads) {
      const { view, run } = await shared(index);
      const story = await tell(view, index, payloads);
      return { story, notice: redactionNotice(view), fileName: exportName(view, run, 'html') };
    },
    async markdown(index) {
      const { raw, view, run } = await shared(index);
      const blob = new Blob([await writeMarkdown(raw, view, run)], { type: 'text/markdown' });
      return { name: exportName(view, run, 'md'), blob };
    },
    async prompt(index) {
      const { raw, view, run } = await shared(index);
      return writePrompt(raw, view, run);
    },
  };
}
