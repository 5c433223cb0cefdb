import type { SourceRecord, Wrapper } from '../read/record.ts';
import type { Detection } from './detect.ts';
import { fields, isFields } from './fields.ts';
import type { Importer, RecordHandler } from './importer.ts';

interface Routes {
  formats: Detection[];
  handlerOf(importer: Importer): RecordHandler;
  /** Running counts of what the handlers have said. */
  tally: { steps: number; runs: number; problems: number };
  onForeign(line: number): void;
  /** A value that was foreign, drew a problem or is the first of its shape, and so may be of another format. */
  onDoubt(value: unknown): void;
}

/** A record in a wrapper that gave nothing. Whether it is foreign or a payload shows when the wrapper comes. */
interface Stranger {
  record: SourceRecord;
  foreignLines: number[];
  height: number;
}

interface Nest {
  /** The keys that held real records. */
  keys: Set<string>;
  strangers: Stranger[];
}

const MOST_STRANGERS = 10_000;
const TALLEST_PAYLOAD = 50;
const NO_STRANGERS: Stranger[] = [];

/** Hands each record of a file to its importer. A step's own field that has a wrapper key's name is given back to it. */
export function createRouter(routes: Routes): (record: SourceRecord) => void {
  const { tally } = routes;
  const handle = routes.formats.length > 1 ? mixedHandler(routes) : routes.handlerOf(routes.formats[0].importer);
  const nests = new Map<Wrapper, Nest>();
  const firstKeys = new Set<string>();
  const isNewShape = (value: unknown) => {
    for (const key in fields(value)) return firstKeys.size < firstKeys.add(key).size;
    return false;
  };
  const report = ({ record, foreignLines }: Stranger) => {
    for (const line of foreignLines) routes.onForeign(line);
    routes.onDoubt(record.value);
  };
  const nestOf = (wrapper: Wrapper) => {
    let nest = nests.get(wrapper);
    if (!nest) {
      nest = { keys: new Set(), strangers: [] };
      nests.set(wrapper, nest);
    }
    return nest;
  };

  return (record) => {
    const { asWrapper, wrapper } = record;
    const nest = asWrapper ? nests.get(asWrapper) : undefined;
    if (asWrapper) nests.delete(asWrapper);
    const strangers = nest?.strangers ?? NO_STRANGERS;
    if (nest && strangers.length > 0) putBack(record, nest);

    const { steps, runs, problems } = tally;
    const understood = handle(record);
    const isStep = tally.steps > steps;
    if (tally.problems > problems || (!wrapper && isNewShape(record.value))) routes.onDoubt(record.value);
    if (isStep || tally.runs > runs || (nest ? nest.keys.size > 0 : understood)) {
      for (const stranger of strangers) if (!isStep || nest?.keys.has(stranger.record.key)) report(stranger);
      if (wrapper) nestOf(wrapper).keys.add(record.key);
      return;
    }

    const stranger = {
      record,
      foreignLines: asWrapper || record.damaged ? strangers.flatMap((each) => each.foreignLines) : [record.place.line],
      height: strangers.reduce((tallest, { height }) => Math.max(tallest, height + 1), 0),
    };
    if (!wrapper) return report(stranger);
    const around = nestOf(wrapper);
    if (around.strangers.length < MOST_STRANGERS && stranger.height < TALLEST_PAYLOAD) {
      around.strangers.push(stranger);
    } else {
      around.keys.add(record.key);
      report(stranger);
    }
  };
}

/** Undoes the split of the keys that held no real record, in the value and in its ranges. */
function putBack({ value, place }: SourceRecord, { keys, strangers }: Nest): void {
  const payloads = strangers.map(({ record }) => record).filter(({ key }) => !keys.has(key));
  if (!isFields(value)) return;
  for (const payload of payloads) {
    if (!Object.hasOwn(value, payload.key)) continue;
    const held = value[payload.key];
    if (Array.isArray(held)) held.push(payload.value);
    else value[payload.key] = payload.value;
  }
  const { ranges } = place;
  const starts = payloads.map((payload) => payload.place.ranges[0]);
  for (let gap = ranges.length - 3; gap > 0; gap -= 2) {
    // An object lends its opening brace to the piece before it.
    if (starts.some((start) => start >= ranges[gap] - 1 && start < ranges[gap + 1])) ranges.splice(gap, 2);
  }
}

/** Importers are lenient, so each record goes first to the one with the best claim to it. */
function mixedHandler({ formats, handlerOf }: Routes): RecordHandler {
  let order = formats;
  return (record) => {
    const claimant =
      order.find(({ importer }) => importer.recognises(record.value)) ??
      order.find(({ wrappers }) => wrappers.includes(record.key));
    if (claimant && claimant !== order[0]) order = [claimant, ...order.filter((format) => format !== claimant)];
    return order.some(({ importer }) => handlerOf(importer)(record));
  };
}
