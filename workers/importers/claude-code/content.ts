import type { StepContent } from '../../../src/model/step.ts';
import { type Fields, fields, merged, recorded, unlessEmpty } from '../fields.ts';
import type { Importer } from '../importer.ts';
import { answer } from '../messages.ts';
import { blocksOf, isToolResult, isToolUse, lineError, resultError, textOf } from './records.ts';

function toolContent(lines: Fields[], id: string): StepContent {
  const blocks = lines.flatMap(blocksOf);
  const uses = blocks.filter(isToolUse);
  const results = blocks.filter(isToolResult);
  const use = uses.find((block) => block.id === id) ?? fields(uses[0]);
  const result = results.find((block) => block.tool_use_id === id) ?? fields(results[0]);
  const { cwd, toolDenialKind, toolUseResult, tool_use_result } = merged(lines);
  return {
    input: use.input,
    output: result.content,
    error: resultError(result),
    attributes: recorded({ cwd, toolDenialKind, toolUseResult, tool_use_result }),
  };
}

export const content: Importer['content'] = (records, step) => {
  const lines = records.map(fields);
  if (step?.kind === 'tool') return toolContent(lines, step.id);
  const heard = lines.filter((line) => line.type === 'user').map((line) => fields(line.message));
  // A resumed session repeats lines of the one before.
  const replies = [...new Map(lines.map((line, index) => [line.uuid ?? index, line])).values()].filter(
    (line) => line.type === 'assistant',
  );
  const last = fields(lines.at(-1));
  const error = lineError(last);
  const attributes = recorded(merged(lines), 'type', 'message', 'uuid', 'parentUuid', 'timestamp', 'toolUseResult');
  if (step?.kind !== 'model') {
    const reply = replies.at(-1);
    return { input: heard[0]?.content, output: error ? undefined : reply && textOf(reply), error, attributes };
  }
  const said = replies.flatMap((line) => fields(line.message).content ?? []);
  const { stop_reason, usage } = fields(last.message);
  const input_shown = 'Only the messages since the previous call; the log does not hold the whole prompt';
  return {
    input: unlessEmpty(heard),
    output: error ? undefined : answer(said, []),
    error,
    attributes: recorded({ stop_reason, usage, input_shown, ...attributes }),
  };
};
