import { expose, transfer, wrap } from 'comlink';
import EngineWorker from '../../workers/engine.worker.ts?worker&inline';
import type { BlobReader, EngineEvent, WorkerStart } from '../model/engine.ts';
import { SAMPLES } from './samples.ts';
import type { RemoteEngine } from './trace.ts';

/** An engine and its scanners. Stopping them is what cancels their work and frees their memory. */
export interface Crew {
  remote: RemoteEngine;
  onEvent(event: EngineEvent): void;
  onDeath(): void;
  /** They are not needed until a file has been read, and starting them would slow that down. */
  startScanners(): void;
  stop(): void;
}

const MOST_SCANNERS = 4;

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(url: string): string | null }): unknown;
}

// Under Trusted Types the page can start its own workers, and load no other script.
(globalThis as { trustedTypes?: TrustedTypes }).trustedTypes?.createPolicy('default', {
  createScriptURL: (url) => (url.startsWith('blob:') ? url : null),
});

const readBlob: BlobReader = (blob) => blob.arrayBuffer().then((buffer) => transfer(buffer, [buffer]));

function startCrew(): Crew {
  const workers: Worker[] = [];
  const start = (message: WorkerStart, ports: MessagePort[]) => {
    const worker = new EngineWorker();
    worker.onerror = (event) => {
      // The browser would log its message, which might quote the trace.
      event.preventDefault();
      crew.onDeath();
    };
    worker.postMessage(message, ports);
    workers.push(worker);
    return worker;
  };
  const calls = new MessageChannel();
  const reads = new MessageChannel();
  expose(readBlob, reads.port1);
  const channels = Array.from(
    { length: Math.min(MOST_SCANNERS, navigator.hardwareConcurrency || 2) },
    () => new MessageChannel(),
  );
  const scanners = channels.map(({ port1 }) => port1);
  const engine = start({ part: 'engine', calls: calls.port2, reader: reads.port2, scanners }, [
    calls.port2,
    reads.port2,
    ...scanners,
  ]);
  engine.onmessage = ({ data }) => crew.onEvent(data);

  const ignore = () => undefined;
  const crew: Crew = {
    remote: wrap(calls.port1) as unknown as RemoteEngine,
    onEvent: ignore,
    onDeath: ignore,
    startScanners() {
      for (const { port2 } of channels.splice(0)) start({ part: 'scanner', calls: port2 }, [port2]);
    },
    stop() {
      channels.length = 0;
      for (const worker of workers) worker.terminate();
      calls.port1.close();
      reads.port1.close();
    },
  };
  return crew;
}

let spare: Crew | undefined;

/** Starts the next file's workers now, so that opening it does not wait for them. */
export function warmUp(): void {
  if (spare) return;
  spare = startCrew();
  spare.onDeath = () => takeCrew().stop();
  spare.remote.core.rehearse(new Blob([SAMPLES[0].text]));
}

export function takeCrew(): Crew {
  const crew = spare ?? startCrew();
  spare = undefined;
  return crew;
}
