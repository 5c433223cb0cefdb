// A card's title: what the step did, or tried to do.
import { capitalised } from '../../../src/model/format.ts';
import { Kind, Phase, Result, Status, type StepIndex } from '../../../src/model/step.ts';
import { isRejection } from '../diagnosis/classify.ts';
import { isCall } from '../diagnosis/origin.ts';
import { nameOf } from '../diagnosis/words.ts';
import type { Telling } from './cards.ts';
import { deedOf, inThePast, nameInWords } from './deeds.ts';
import { asksForTool } from './exchange.ts';
import { oneLine } from './gist.ts';

const HANDOFF_TARGET = /^(?:transfer.to|handoff(?:.to)?|.*(?:→|->))[\s_:]*(.+)$/i;

/** A verb alone, as in "Reserved", tells less than the tool's name does. */
const withObject = (deed: string | null) => (deed?.includes(' ') ? deed : null);

/** In the present tense. */
function deedFor({ view, outline }: Telling, step: StepIndex, label: string, output: unknown): string {
  const { steps } = view.trace;
  const name = nameOf(view, step);
  const ran = steps.status[step] === Status.ok;
  const subagent = steps.phase[step] === Phase.subagent;
  const kind = steps.kind[step];
  const leads = kind === Kind.agent || (kind === Kind.other && steps.size[step] > 1);
  if (leads && !(subagent && ran)) return subagent ? 'finish the subagent’s task' : 'finish the task';
  const labelled = label && deedOf(label);
  if (labelled) return labelled;
  switch (kind) {
    case Kind.model:
      if (!ran) return 'ask the model';
      if (asksForTool(output)) return 'choose the next step';
      return step === outline.answerStep ? 'write the answer' : 'write a reply';
    case Kind.validation:
      return withObject(deedOf(name)) ?? `run the check “${nameInWords(name)}”`;
    case Kind.handoff:
      return `hand over to ${HANDOFF_TARGET.exec(name)?.[1] ?? 'another agent'}`;
    case Kind.agent:
      return `bring in “${name}”`;
    case Kind.retrieval:
      return withObject(deedOf(name)) ?? 'search the documents';
    case Kind.tool:
      return withObject(deedOf(name)) ?? `use the “${nameInWords(name).replace(/ tool$/i, '')}” tool`;
    default:
      if (steps.phase[step] === Phase.memory) return 'use its memory';
      // The end of a qualified name, such as a method's, is what tells.
      return withObject(deedOf(name)) ?? `run “${oneLine(view.name(step).replace(/^(?:\w+\.){2,}/, ''), 60) || name}”`;
  }
}

export function titleOf(telling: Telling, step: StepIndex, output: unknown): string {
  const { view, diagnosis } = telling;
  const { steps } = view.trace;
  const status = steps.status[step];
  if (diagnosis?.step === step && diagnosis.cause === 'checkpoint-rollback') return 'Rolled back to a checkpoint';
  // "Called tool: X" says less than X does.
  const label = view.mode === 'structure' ? '' : oneLine(view.label(step), 80).replace(/^call(?:ed)? tool\b.*/i, '');
  if (/^[A-Z]\w+ed\b/.test(label) && status === Status.ok) return label;
  const deed = deedFor(telling, step, label, output);
  if (status === Status.paused) return `Waited to ${deed}`;
  if (status === Status.pending || status === Status.cancelled)
    return `Started to ${deed.replace(/^finish/, 'work on')}`;
  const failed = status === Status.error || (isCall(steps, step) && steps.result[step] === Result.invalid);
  return failed && !isRejection(view.trace, step) ? `Tried to ${deed}` : capitalised(inThePast(deed));
}
