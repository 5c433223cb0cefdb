import { CANCELLED, type TaskProgress } from '../../src/model/engine.ts';
import type { Tick } from './context.ts';

/** How long work may keep other calls waiting. */
const SLICE_MS = 12;
const REPORT_EVERY_MS = 120;

function cancellation(): Error {
  return Object.assign(new Error('Cancelled.'), { name: CANCELLED });
}

const { port1: alarm, port2: trigger } = new MessageChannel();
const paused: (() => void)[] = [];

function resume(): void {
  paused.shift()?.();
  // A port that listens would keep Node running.
  if (paused.length === 0) alarm.onmessage = null;
}

/** Lets waiting messages in. A timer would do it too, but browsers slow repeated timers down. */
export function pause(): Promise<void> {
  alarm.onmessage = resume;
  trigger.postMessage(null);
  return new Promise((resolve) => paused.push(resolve));
}

/** Long work in progress. Work that ends quickly is never reported. */
export class Tasks {
  private readonly shown = new Map<number, TaskProgress>();
  private readonly cancelled = new Set<number>();
  private lastId = 0;

  constructor(private readonly onChange: (tasks: TaskProgress[]) => void) {}

  cancel(id: number): void {
    if (this.shown.has(id)) this.cancelled.add(id);
  }

  async run<T>(label: string, work: (tick: Tick) => Promise<T>): Promise<T> {
    const id = ++this.lastId;
    let pausedAt = Date.now();
    let reportedAt = pausedAt;
    const tick: Tick = (fraction) => {
      if (this.cancelled.has(id)) throw cancellation();
      const now = Date.now();
      if (now - pausedAt < SLICE_MS) return undefined;
      pausedAt = now;
      if (now - reportedAt >= REPORT_EVERY_MS) {
        reportedAt = now;
        this.onChange([...this.shown.set(id, { id, label, fraction }).values()]);
      }
      return pause();
    };
    try {
      return await work(tick);
    } finally {
      this.cancelled.delete(id);
      if (this.shown.delete(id)) this.onChange([...this.shown.values()]);
    }
  }
}
