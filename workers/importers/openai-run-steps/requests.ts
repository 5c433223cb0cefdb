// A run does not name the message that it answers. That is the thread's last one from the user before the run began.

import { kept } from '../../../src/model/maps.ts';
import type { RecordPlace } from '../../read/record.ts';
import type { Fields } from '../fields.ts';
import type { Sink } from '../importer.ts';
import { startOf } from './records.ts';

/** Each message is tried with each run, so a huge thread keeps only its newest ones. */
const MOST_MATCHED = 500;

interface Run {
  id: string;
  at: number;
  requestMs: number;
}

interface Request {
  place: RecordPlace;
  at: number;
}

/** Keeps the list in time order. */
function keepNewest<Entry extends { at: number }>(list: Entry[], entry: Entry): void {
  if (list.length === MOST_MATCHED && entry.at < list[0].at) return;
  list.splice(list.findLastIndex(({ at }) => at <= entry.at) + 1, 0, entry);
  if (list.length > MOST_MATCHED) list.shift();
}

/** Cites each run's request, whichever of the two comes first in the file. */
export function matchRequests(sink: Sink) {
  const threads = new Map<unknown, { runs: Run[]; requests: Request[] }>();

  const threadOf = (record: Fields) =>
    kept(threads, record.thread_id ?? record.threadId, () => ({ runs: [], requests: [] }));
  const offer = (run: Run, request?: Request) => {
    if (!request || request.at > run.at || request.at < run.requestMs) return;
    run.requestMs = request.at;
    sink.run({ id: run.id }, request.place);
  };

  return {
    addRun(id: string, record: Fields): void {
      const { runs, requests } = threadOf(record);
      const run = { id, at: startOf(record) ?? 0, requestMs: 0 };
      keepNewest(runs, run);
      offer(
        run,
        requests.findLast(({ at }) => at <= run.at),
      );
    },
    addMessage(record: Fields, place: RecordPlace): void {
      const { runs, requests } = threadOf(record);
      const request = { place, at: startOf(record) ?? Number.POSITIVE_INFINITY };
      keepNewest(requests, request);
      for (const run of runs) offer(run, request);
    },
  };
}
