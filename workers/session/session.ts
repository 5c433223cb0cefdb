import type { EngineEvent } from '../../src/model/engine.ts';
import { DEFAULT_RULES, type Rules } from '../../src/model/redaction.ts';
import type { StepIndex } from '../../src/model/step.ts';
import { assemble } from '../assemble/assemble.ts';
import type { Trace } from '../assemble/trace.ts';
import type { Source } from '../read/source.ts';
import { findPointed } from '../redact/pointers.ts';
import type { Redaction } from '../redact/redaction.ts';
import { structureOnly } from '../redact/structure.ts';
import type { Context, Tick, TraceView } from './context.ts';
import { OpenFiles } from './open-files.ts';
import { rangesOf } from './places.ts';
import { Tasks } from './tasks.ts';
import { createView, createWaitingView } from './view.ts';

/** The open trace and its secrets, and the decision which view of it each caller gets. */
export class Session implements Context {
  readonly files = new OpenFiles();
  readonly tasks: Tasks;
  trace: Trace = assemble(this.files.drafts);
  rules: Rules = DEFAULT_RULES;
  redacting = true;
  private rawView = createView(this.trace, [], null);
  /** Null until the scan has covered the present trace under the present rules. */
  private settledView: TraceView | null = null;
  private waitingView: TraceView | null = null;
  private scanning: Promise<void> = Promise.resolve();
  private scanStopped = false;
  /** Settles when the next scan ends, well or not. */
  private waiters: { resolve(view: TraceView): void; reject(error: unknown): void }[] = [];

  constructor(
    readonly redaction: Redaction,
    readonly emit: (event: EngineEvent) => void,
  ) {
    this.tasks = new Tasks((tasks) => emit({ type: 'tasks', tasks }));
  }

  get sources(): Source[] {
    return this.files.files.map(({ source }) => source);
  }

  get scanned(): boolean {
    return this.settledView !== null;
  }

  /** Takes up what has been read. Its text waits for the next scan. */
  reassemble(): void {
    const trace = assemble(this.files.drafts);
    this.trace = { ...trace, problems: [...this.files.refused, ...trace.problems] };
    this.rawView = createView(this.trace, this.sources, null);
    this.unsettle();
  }

  /** Scans wait for this work: one over a part of the files would settle text whose secrets are labelled later. */
  holdingScans<T>(work: Promise<T>): Promise<T> {
    this.scanning = Promise.allSettled([this.scanning, work]).then(() => undefined);
    return work;
  }

  scan(rules: Rules): Promise<void> {
    if (JSON.stringify(rules) !== JSON.stringify(this.rules)) this.unsettle();
    this.rules = rules;
    this.scanStopped = false;
    this.scanning = this.scanning.catch(() => undefined).then(() => this.scanNow());
    return this.scanning;
  }

  raw(): TraceView {
    return this.rawView;
  }

  screen(): TraceView {
    if (!this.redacting) return this.rawView;
    if (this.settledView) return this.settledView;
    const { trace } = this;
    this.waitingView ??= createWaitingView(this.redactedView(), async () => {
      await this.settled();
      // Step indexes of an earlier trace must still mean its own steps.
      return trace === this.trace && this.settledView ? this.settledView : this.redactedView(trace);
    });
    return this.waitingView;
  }

  async share(): Promise<TraceView> {
    while (!this.settledView) await this.scan(this.rules);
    return this.settledView;
  }

  task<T>(label: string, work: (tick: Tick) => Promise<T>): Promise<T> {
    return this.tasks.run(label, work);
  }

  private unsettle(): void {
    this.settledView = null;
    this.waitingView = null;
  }

  private redactedView(trace = this.trace): TraceView {
    const view = createView(trace, this.sources, this.redaction);
    return this.rules.structureOnly ? structureOnly(view) : view;
  }

  private settled(): Promise<TraceView> {
    if (this.settledView) return Promise.resolve(this.settledView);
    if (this.scanStopped) return Promise.reject(new Error('The scan for secrets was stopped, so text stays hidden.'));
    return new Promise((resolve, reject) => this.waiters.push({ resolve, reject }));
  }

  private async scanNow(): Promise<void> {
    if (this.settledView) return;
    const { trace, rules, sources, rawView } = this;
    try {
      await this.task('Scanning for secrets', async (tick) => {
        const locate = (step: StepIndex) => rangesOf(trace, sources, step);
        const pointed = rules.pointers.length > 0 ? await findPointed(rawView, rules.pointers, locate, tick) : [];
        await this.redaction.update(sources, rules, pointed, tick);
      });
    } catch (error) {
      this.scanStopped = true;
      for (const { reject } of this.waiters.splice(0)) reject(error);
      throw error;
    }
    if (trace !== this.trace || JSON.stringify(rules) !== JSON.stringify(this.rules)) return;
    this.settledView = this.redactedView();
    for (const { resolve } of this.waiters.splice(0)) resolve(this.settledView);
  }
}
