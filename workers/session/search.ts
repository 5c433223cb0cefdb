import { isFields } from '../../src/model/json.ts';
import { literalPattern } from '../../src/model/search.ts';
import type { StepIndex } from '../../src/model/step.ts';
import type { Run } from '../assemble/trace.ts';
import { unfold } from '../read/parse.ts';
import type { Tick, TraceView } from './context.ts';

const REPORT_EVERY_MS = 100;
const GROUP_STEPS = 32;
const DEEPEST_VALUE = 1000;
const SHORT_ESCAPES: Record<string, string> = { '"': '"', '/': '/', '\\': '', '\n': 'n', '\t': 't' };

/**
 * Finds the steps whose name, input, output or error holds the query, those of `run` first. It sees only what the view
 * gives, so a hidden value cannot be found. `report` gets hits as they come, and returns false to stop.
 */
export async function search(
  view: TraceView,
  run: Run,
  query: string,
  tick: Tick,
  report: (hits: StepIndex[]) => boolean,
) {
  const wanted = new RegExp(literalPattern(query), 'i');
  const escaped = patternInJson(query);
  const escapeSign = [...query].some((character) => character in SHORT_ESCAPES) ? '\\' : '\\u';
  // The plain pattern is several times faster, and enough for a text without the escapes that could matter.
  const mayHold = (text: string) => (text.includes(escapeSign) ? escaped : wanted).test(text);
  const isNamed = (step: StepIndex) =>
    wanted.test(view.name(step)) || wanted.test(view.label(step)) || wanted.test(view.model(step));
  // Looking at text is much cheaper than parsing it, and rules most steps out: first many at once, then each.
  const hasInContent = async (step: StepIndex) => {
    if (view.mode !== 'structure' && !(await view.records(step)).some(({ text }) => mayHold(text))) return false;
    const { input, output, error } = await view.content(step);
    return holds([error, input, output], wanted);
  };

  const { count, lastPiece } = view.trace.steps;
  const { firstStep, stepCount } = run;
  let searched = 0;
  let lastHits = 0;
  for (const length of [stepCount, count - stepCount]) {
    // The other runs are those after it and, going round, those before it.
    const order = Array.from({ length }, (_, index) => (firstStep + searched + index) % count);
    // Pieces are numbered as they are read, so this order passes over the file once.
    order.sort((a, b) => lastPiece[a] - lastPiece[b]);
    let hits: StepIndex[] = [];
    let reportedAt = Date.now();
    for (let first = 0; first < length; first += GROUP_STEPS) {
      const group = order.slice(first, first + GROUP_STEPS);
      // Where hits are dense, a look at the whole group would rule nothing out.
      const isSuspect = lastHits > 1 || (await view.mayHold(group, mayHold));
      const before = hits.length;
      for (const step of group) if (isNamed(step) || (isSuspect && (await hasInContent(step)))) hits.push(step);
      lastHits = hits.length - before;
      searched += group.length;
      await tick(searched / count);
      if (Date.now() - reportedAt < REPORT_EVERY_MS) continue;
      if (!report(hits)) return;
      hits = [];
      reportedAt = Date.now();
    }
    if (!report(hits)) return;
  }
}

/** Matches the query however JSON may have escaped it, at any depth of JSON inside strings. */
function patternInJson(query: string): RegExp {
  const units = query.split('').map((unit) => {
    const codes = new Set([unit, unit.toLowerCase(), unit.toUpperCase()].map((form) => form.charCodeAt(0)));
    const escapes = [...codes].map((code) => `u${code.toString(16).padStart(4, '0')}`);
    if (unit in SHORT_ESCAPES) escapes.push(SHORT_ESCAPES[unit]);
    return `(?:${literalPattern(unit)}|\\\\{1,32}(?:${escapes.join('|')}))`;
  });
  return new RegExp(units.join(''), 'i');
}

/** Whether a key or a value matches, at any depth of JSON inside strings. */
export function holds(value: unknown, wanted: RegExp, depth = 0): boolean {
  if (value === undefined || value === null || depth > DEEPEST_VALUE) return false;
  if (Array.isArray(value)) return value.some((item) => holds(item, wanted, depth + 1));
  if (isFields(value))
    return Object.keys(value).some((key) => wanted.test(key) || holds(value[key], wanted, depth + 1));
  if (wanted.test(String(value))) return true;
  const inner = typeof value === 'string' && value.includes('\\') ? unfold(value) : value;
  return inner !== value && holds(inner, wanted, depth + 1);
}
