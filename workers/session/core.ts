import { transfer } from 'comlink';
import type { CoreApi, Download, Overview, StepText } from '../../src/model/engine.ts';
import type { Problem } from '../../src/model/run.ts';
import type { StepIndex } from '../../src/model/step.ts';
import { fileProblem } from '../assemble/problems.ts';
import { timelineName } from '../export/file-names.ts';
import { redactedCopy } from '../export/redacted-copy.ts';
import { writeTimeline } from '../export/timeline.ts';
import { Refusal } from '../read/refusal.ts';
import { type Member, unpack } from '../read/unpack.ts';
import type { Tick, TraceView } from './context.ts';
import { rehearse } from './rehearse.ts';
import { search } from './search.ts';
import type { Session } from './session.ts';

/** Smaller files are read whole sooner than a first look at them would be of use. */
const PREVIEW_FROM_BYTES = 8_000_000;
const NOTHING_LEFT = 'No trace came out of it. Get the archive again, or open the files that were packed.';

const FIRST_TEXTS = 200;

const textOf = (view: TraceView, step: StepIndex): StepText => ({
  name: view.name(step),
  label: view.label(step),
  model: view.model(step),
});

/** Opening, scanning, searching, and the downloads that every trace has. */
export function createCoreApi(session: Session): CoreApi {
  const { files } = session;
  let latestSearch = 0;
  let isIdle = true;

  const problems = (): Problem[] => {
    const view = session.screen();
    return session.trace.problems.map((problem) => ({
      ...problem,
      message: problem.carried ? view.text(problem.message) : problem.message,
      file: view.text(problem.file),
    }));
  };

  const overview = (complete: boolean): Overview => {
    const view = session.screen();
    const { count, parent, size, depth, startMs, endMs, kind, phase, status, result, flags, nameId, serial } =
      view.trace.steps;
    const columns = { parent, size, depth, startMs, endMs, kind, phase, status, result, flags, nameId, serial };
    // Copied here and transferred, so that the page's thread does not pay for the copy.
    const copies = structuredClone(columns);
    const described: Overview = {
      complete,
      stepCount: count,
      files: files.files.map(({ source, importer, gzipped, archive }) => ({
        name: view.text(source.name),
        bytes: source.size,
        format: importer.format,
        packed: gzipped || archive !== undefined,
      })),
      runs: view.trace.runs.map((run) => {
        const { index, serial, format, outcome, partial, startMs, endMs, firstStep, stepCount, totals } = run;
        return {
          index,
          serial,
          name: view.runName(run),
          format,
          outcome,
          partial,
          startMs,
          endMs,
          firstStep,
          stepCount,
          totals,
        };
      }),
      problems: problems(),
      steps: { count, ...copies },
      firstTexts: Array.from({ length: view.settled ? 0 : Math.min(count, FIRST_TEXTS) }, (_, step) =>
        textOf(view, step),
      ),
    };
    return transfer(
      described,
      Object.values(copies).map(({ buffer }) => buffer as ArrayBuffer),
    );
  };

  const preview = () => {
    session.reassemble();
    session.emit({ type: 'preview', overview: overview(false) });
  };

  /** Shows the first steps of a large file while the rest is read. */
  const withPreview = (tick: Tick): Tick => {
    let wanted = session.trace.steps.count === 0;
    return (fraction) => {
      if (wanted && files.drafts.declaredCount > 0) {
        wanted = false;
        if (session.sources.reduce((sum, { size }) => sum + size, 0) >= PREVIEW_FROM_BYTES) preview();
      }
      return tick(fraction);
    };
  };

  const timelineJson = async (): Promise<Download> => {
    const view = await session.share();
    const blob = await session.task('Writing Timeline JSON', (tick) => writeTimeline(view, session.raw(), tick));
    return { name: timelineName(view, session.sources[0].name), blob };
  };

  const open: CoreApi['open'] = async (given, format) => {
    isIdle = false;
    const damage: Problem[] = [];
    const onDamage = (file: string, message: string) => damage.push(fileProblem(file, message));
    const onHead = files.files.length === 0 ? (head: Member) => files.peek(head, format, preview) : undefined;
    const members = await session.task('Unpacking', (tick) => unpack(given, { onDamage, onHead }, tick));
    await session
      .task('Reading', (tick) => files.add(members, format, withPreview(tick)))
      .catch((error) => {
        throw error instanceof Refusal && damage.length > 0
          ? new Refusal(`${damage[0].message} ${NOTHING_LEFT}`)
          : error;
      });
    files.refused.push(...damage);
    session.reassemble();
    return overview(true);
  };

  return {
    rehearse: (sample) => rehearse(sample, () => isIdle),
    open: (given, format) => session.holdingScans(open(given, format)),
    async reread(format) {
      await session.task('Reading', (tick) => files.reread(format, tick));
      session.reassemble();
      return overview(true);
    },
    async grow(file) {
      if (!(await session.task('Reading', (tick) => files.grow(file, tick)))) return null;
      session.reassemble();
      await session.scan(session.rules);
      return overview(true);
    },
    scan: (rules) => session.scan(rules),
    setRedacting(redacting) {
      session.redacting = redacting;
    },
    cancel: (task) => session.tasks.cancel(task),
    wording() {
      const view = session.screen();
      const hidden = session.scanned ? session.redaction.findings().filter((finding) => finding.hidden) : null;
      return {
        fileNames: session.sources.map(({ name }) => view.text(name)),
        runNames: view.trace.runs.map((run) => view.runName(run)),
        problems: problems(),
        hidden: hidden && { values: hidden.length, places: hidden.reduce((sum, { count }) => sum + count, 0) },
      };
    },
    stepTexts(steps) {
      const view = session.screen();
      const known = (step: number) => step >= 0 && step < view.trace.steps.count;
      return steps.map((step) => (known(step) ? textOf(view, step) : { name: '', label: '', model: '' }));
    },
    async search(id, query, runIndex) {
      latestSearch = id;
      if (query === '') return;
      const view = session.redacting ? await session.share() : session.screen();
      const report = (steps: number[], done = false) => {
        if (latestSearch === id) session.emit({ type: 'hits', search: id, steps: Uint32Array.from(steps), done });
        return latestSearch === id;
      };
      await session.task('Searching', (tick) => search(view, view.trace.runs[runIndex], query, tick, report));
      report([], true);
    },
    async redactedCopy() {
      if ((await session.share()).mode === 'structure') return timelineJson();
      for (const source of session.sources) await session.task('Checking the file', (tick) => source.verify(tick));
      return session.task('Making the redacted copy', (tick) => redactedCopy(files.files, session.redaction, tick));
    },
    timelineJson,
  };
}
