// What kind of failure an error's text and its step describe.

import type { Cause } from '../../../src/model/diagnosis.ts';
import { asText } from '../../../src/model/json.ts';
import { Kind, NO_STEP, Phase, Result, type StepIndex } from '../../../src/model/step.ts';
import type { Trace } from '../../assemble/trace.ts';
import type { TraceView } from '../../session/context.ts';
import { isToolLike } from '../statistics/calls.ts';

const READ_CHARACTERS = 2000;

/** File names, line numbers and source lines in a stack would match the patterns by chance. */
export function withoutStack(error: string): string {
  return error
    .replace(/^ +File ".*(?:\n {4}.*)*|^[ \t]+at .*/gm, '')
    .replace(/Traceback \(most recent call last\):/g, '\n')
    .trim();
}

const STATUS_AFTER_WORD =
  /(?:^|\b(?:status|status_?code|code|http(?:\/[\d.]+)?|\w*error|returned|answered|got|with)\W{1,4})([45]\d\d)(?![\w-]|[.,]\d| ?(?:ms|s|seconds|tokens|rows|items|bytes)\b)/i;
const STATUS_BEFORE_WORD =
  /\b([45]\d\d)\W{1,3}(?:unauthori|forbidden|too many|not found|bad |service|internal|gateway|client error|server error)|\(([45]\d\d)\)/i;

export function httpStatusIn(error: string): number | undefined {
  const text = withoutStack(error.slice(0, READ_CHARACTERS));
  const match = STATUS_BEFORE_WORD.exec(text) ?? STATUS_AFTER_WORD.exec(text);
  return match ? Number(match[1] ?? match[2]) : undefined;
}

const STATUS_CAUSES = new Map<number | undefined, Cause>([
  [401, 'auth'],
  [403, 'auth'],
  [407, 'auth'],
  [408, 'timeout'],
  [422, 'bad-arguments'],
  [429, 'rate-limit'],
  [504, 'timeout'],
]);

export const ROLLBACK = /checkpoint.{0,40}(?:roll|restor|revert)|(?:roll(?:ed|ing)?.?back|revert).{0,40}checkpoint/i;
const GUARDRAIL =
  /guardrail|tripwire|content.?(?:filter|policy|management)|moderation|(?:blocked|denied|rejected) by (?:\w+ ){0,2}(?:policy|hook|user)|policy.?violation|requested permissions|tool use was rejected/i;

/** The first that matches wins. In a pattern, `.?` stands for a space, an underscore or nothing. */
const PATTERNS: [Cause, RegExp][] = [
  [
    'step-limit',
    /max(?:imum)?.?(?:number of )?(?:turns|iterations|steps)|(?:turn|iteration|step|tool.?calls?).?limit|recursion.?limit|GraphRecursion|UsageLimitExceeded|exceed the \w+_limit/i,
  ],
  ['checkpoint-rollback', ROLLBACK],
  ['guardrail', GUARDRAIL],
  [
    'context-overflow',
    /context.?(?:length|window|overflow)|(?:prompt|input) is too long|too many (?:input )?tokens|max_prompt_tokens|input token count.{0,30}exceeds/i,
  ],
  [
    'rate-limit',
    /rate.?limit|too many requests|quota|throttl|resource.?exhausted|(?:usage|session|weekly) limit|credit balance/i,
  ],
  [
    'auth',
    /unauthori[sz]ed|unauthenticated|forbidden|authenticat\w+.?(?:error|fail|required)|auth.?(?:error|fail)|(?:permission|access).?denied|(?:invalid|incorrect|missing|expired|revoked|bad).{0,12}(?:api.?key|credential|access.?token|bearer)|invalid_(?:token|grant)|(?:token|key|credentials?) (?:has |is |was )?(?:expired|revoked)|(?:insufficient|lacks|missing).{0,12}(?:scope|permission)/i,
  ],
  [
    'output-cut-off',
    /LengthFinishReason|finish.?reason\W{1,4}length|max_(?:output|completion)_tokens|(?:output|length).?(?:token )?limit/i,
  ],
  ['timeout', /timed.?out|time.?out(?!\w*["']?\s*=)|deadline.?exceeded|^(?:\w+ ){0,2}expired\b/i],
  [
    'unknown-tool',
    /(?:unknown|no such|unrecogni[sz]ed).?(?:tool|function)|\btool\W+(?:\S+ )?(?:was |is )?(?:not found|does not exist|not available)|not a valid tool|NoSuchTool|ToolNotFound|unavailable tool|-32601/i,
  ],
  [
    'bad-arguments',
    /validation.?error|invalid.?(?:tool.?)?(?:arg|param|input|json)|(?:missing|unexpected).{0,24}(?:argument|parameter)|required (?:parameter|argument|property)|field required|did not match expected schema|ZodError|-32602/i,
  ],
];

/** The cause that the text names by itself. */
export function causeNamedBy(error: string | undefined): Cause | undefined {
  if (!error) return undefined;
  const text = withoutStack(error.slice(0, READ_CHARACTERS));
  const named = PATTERNS.find(([, pattern]) => pattern.test(text))?.[0];
  const byStatus = STATUS_CAUSES.get(httpStatusIn(text));
  // A status is firmer than a passing word, but says less than a limit, a guardrail or a quota (often sent as 403).
  return named === 'timeout' || named === 'bad-arguments' ? (byStatus ?? named) : (named ?? byStatus);
}

export function isRejection({ steps }: Trace, step: StepIndex): boolean {
  return steps.kind[step] === Kind.validation && steps.result[step] === Result.invalid;
}

/** What a check objected to, given all that it said. */
function causeOfRejection(trace: Trace, check: StepIndex, said: string): Cause {
  if (/unsupported.?claim|hallucinat|ungrounded|not grounded/i.test(said)) return 'unsupported-claim';
  if (/mismatched.?reference/i.test(said)) return 'mismatched-reference';
  const blocks = GUARDRAIL.test(`${trace.strings[trace.steps.nameId[check]]} ${said}`);
  return blocks || trace.steps.judges[check] === NO_STEP ? 'guardrail' : 'validation';
}

/** A check may give its reason in its output as well as in its error. */
export async function readRejection(raw: TraceView, check: StepIndex): Promise<Cause> {
  const { error = '', output } = await raw.content(check);
  return causeOfRejection(raw.trace, check, `${raw.trace.steps.error[check] ?? ''} ${error} ${asText(output)}`);
}

function isSubagent({ steps }: Trace, step: StepIndex): boolean {
  if (steps.phase[step] === Phase.subagent) return true;
  if (steps.kind[step] === Kind.tool) return steps.size[step] > 1 && steps.kind[step + 1] === Kind.agent;
  if (steps.kind[step] !== Kind.agent) return false;
  for (let above = steps.parent[step]; above !== NO_STEP; above = steps.parent[above]) {
    if (steps.kind[above] === Kind.agent || steps.kind[above] === Kind.tool) return true;
  }
  return false;
}

/** The cause of a step's own failure. `error` may come from a step above it that says more. */
export function causeOf(trace: Trace, step: StepIndex, error = trace.steps.error[step]): Cause {
  const { steps, strings } = trace;
  if (isRejection(trace, step)) return causeOfRejection(trace, step, error ?? '');
  if (steps.phase[step] === Phase.memory) return 'memory-error';
  const kind = steps.kind[step];
  const calls = isToolLike(steps, step) || steps.phase[step] === Phase.mcp;
  const named = causeNamedBy(error);
  if (named === 'timeout' && kind !== Kind.model && isSubagent(trace, step)) return 'subagent-timeout';
  if (named === 'bad-arguments' && !calls) return kind === Kind.model ? 'provider-error' : 'validation';
  if (named) return named;
  if (ROLLBACK.test(strings[steps.nameId[step]])) return 'checkpoint-rollback';
  if (kind === Kind.model) return 'provider-error';
  return calls ? 'tool-error' : 'agent-error';
}
