import type { StepContent, StepKind } from '../../../src/model/step.ts';
import { statusOfError } from '../control-flow.ts';
import { contentText, errorText, type Fields, fields, items, merged, recorded, unlessEmpty } from '../fields.ts';
import type { Importer } from '../importer.ts';
import { documentsOf, given, metadataOf, toolResultOf, unlessHidden, withoutStack } from './records.ts';

function modelContent(run: Fields): StepContent {
  const inputs = fields(run.inputs);
  const outputs = fields(run.outputs);
  const prompts = items(inputs.messages);
  // Messages come as a batch, nearly always of one conversation.
  const messages = prompts.length === 1 && Array.isArray(prompts[0]) ? prompts[0] : inputs.messages;
  const answers = items(outputs.generations ?? outputs.choices)
    .flat()
    .map((answer) => fields(answer).message ?? fields(answer).text ?? answer);
  return {
    input: inputs.system || inputs.instructions ? inputs : (messages ?? inputs.prompts ?? unlessHidden(run.inputs)),
    output: unlessEmpty(answers) ?? unlessHidden(run.outputs),
  };
}

function payloads(run: Fields, kind?: StepKind): StepContent {
  const input = given(run.inputs);
  if (kind === 'model') return modelContent(run);
  if (kind === 'retrieval') return { input, output: documentsOf(run.outputs) };
  if (kind !== 'tool') return { input, output: unlessHidden(run.outputs) };
  const { output, message, failed } = toolResultOf(run.outputs);
  const isWrapped = Object.keys(fields(input)).join() === 'input';
  return {
    input: isWrapped ? fields(input).input : input,
    output,
    error: failed ? contentText(output) : undefined,
    attributes: { artifact: message?.artifact },
  };
}

/** So that a patch with `inputs: {}` does not erase what its post held. */
function withoutHiddenPayloads(run: Fields): Fields {
  const blank = run.run_type ? [] : ['inputs', 'outputs', 'extra'].filter((key) => !unlessHidden(run[key]));
  return recorded(run, ...blank);
}

export const content: Importer['content'] = (records, step) => {
  const run = merged(records.map(fields).map(withoutHiddenPayloads));
  const own = payloads(run, step?.kind);
  const error = errorText(given(run.error));
  const isControlFlow = error !== undefined && statusOfError(error) !== 'error';
  return {
    ...own,
    error: isControlFlow ? undefined : (error ?? own.error),
    attributes: recorded({
      run_type: run.run_type,
      control_flow: isControlFlow ? withoutStack(error).trim() : undefined,
      tags: unlessEmpty(items(run.tags)),
      ...own.attributes,
      ...metadataOf(run),
      ...recorded(fields(run.extra), 'metadata'),
      feedback: run.feedback_stats,
    }),
  };
};
