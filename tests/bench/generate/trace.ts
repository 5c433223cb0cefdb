import type { Run, Writer } from './activity.ts';
import { agentView } from './formats/agentview.ts';
import { claudeCode } from './formats/claude-code.ts';
import { codex } from './formats/codex.ts';
import { deerFlow } from './formats/deerflow.ts';
import { generic } from './formats/generic.ts';
import { langChain, nestedLangChain } from './formats/langchain.ts';
import { langfuse } from './formats/langfuse.ts';
import { openAiAgents } from './formats/openai-agents.ts';
import { openAiRunSteps } from './formats/openai-run-steps.ts';
import { otlp, pydanticAi } from './formats/opentelemetry.ts';
import { traceEvents } from './formats/trace-events.ts';
import { type Simulation, simulateRun } from './simulate.ts';
import { seededRandom } from './text.ts';

const TRACE_WRITERS = {
  generic,
  'openai-run-steps': openAiRunSteps,
  'openai-agents': openAiAgents,
  langchain: langChain,
  'pydantic-ai': pydanticAi,
  otlp,
  langfuse,
  'claude-code': claudeCode,
  codex,
  agentview: agentView,
  deerflow: deerFlow,
};
export const WRITERS = { ...TRACE_WRITERS, 'langchain-nested': nestedLangChain, 'trace-events': traceEvents };

export type Format = keyof typeof WRITERS;
export const FORMATS = Object.keys(TRACE_WRITERS) as readonly Format[];
export const CONTAINERS = ['lines', 'document'] as const;
export const SHAPES = ['plain', 'histories', 'small-runs', 'non-latin', 'secrets'] as const;
export type Container = (typeof CONTAINERS)[number];

export type TraceSpec = {
  format: Format;
  /** At least 5. */
  steps: number;
  container?: Container;
  shape?: (typeof SHAPES)[number];
  /** How many runs share the steps. */
  runs?: number;
  seed?: number;
};

const BYTES_PER_STEP = 1100;
const STEPS_PER_SMALL_RUN = 10;
const RECORDS_PER_BATCH = 64;
const START_MS = Date.UTC(2026, 8, 14, 9);

export const runCount = (spec: TraceSpec): number =>
  spec.runs ?? (spec.shape === 'small-runs' ? Math.ceil(spec.steps / STEPS_PER_SMALL_RUN) : 1);
export const stepsPerRun = (spec: TraceSpec): number => Math.floor(spec.steps / runCount(spec));

/** The text of a file of these runs, piece by piece. */
export function* writeRuns(writer: Writer, runs: Iterable<Run>, container: Container): Generator<string> {
  const isWrapped = container === 'document' || writer.batchesLines;
  const [open, close] = isWrapped ? (writer.document ?? ['[', ']']) : ['', ''];
  const perLine = container === 'document' ? Number.POSITIVE_INFINITY : isWrapped ? RECORDS_PER_BATCH : 1;
  let written = 0;
  for (const run of runs) {
    for (const record of writer.records(run)) {
      const before = written === 0 ? open : written % perLine === 0 ? `${close}\n${open}` : ',';
      yield before + (typeof record === 'string' ? record : JSON.stringify(record));
      written++;
    }
  }
  yield `${close}\n`;
}

function* simulateRuns(spec: TraceSpec, textLength: number): Generator<Run> {
  const random = seededRandom(spec.seed ?? 1);
  const simulation: Simulation = {
    steps: stepsPerRun(spec),
    counted: WRITERS[spec.format].steps,
    textLength,
    vocabulary: spec.shape === 'non-latin' || spec.shape === 'secrets' ? spec.shape : 'english',
    keepsHistory: spec.shape === 'histories',
  };
  for (let index = 0, startMs = START_MS; index < runCount(spec); index++) {
    const run = simulateRun(random, startMs, simulation);
    yield run;
    startMs = run.endMs + random.between(1000, 60_000);
  }
}

/** Formats differ in overhead, so measure two trials and choose the text length that gives 1.1 kB a step. */
function fittedTextLength({ format, shape }: TraceSpec): number {
  if (shape === 'histories') return 2000;
  const [steps, short, long] = [1000, 100, 1000];
  const bytesPerStep = (textLength: number) => {
    const pieces = writeRuns(WRITERS[format], simulateRuns({ format, shape, steps }, textLength), 'document');
    return Buffer.byteLength([...pieces].join('')) / steps;
  };
  const least = bytesPerStep(short);
  return Math.max(40, short + ((BYTES_PER_STEP - least) * (long - short)) / (bytesPerStep(long) - least));
}

/** A seeded trace, piece by piece; the same spec always gives the same bytes. */
export function tracePieces(spec: TraceSpec): Generator<string> {
  return writeRuns(WRITERS[spec.format], simulateRuns(spec, fittedTextLength(spec)), spec.container ?? 'lines');
}

/** A small trace as one string, for unit tests. */
export const traceText = (spec: TraceSpec): string => [...tracePieces(spec)].join('');
