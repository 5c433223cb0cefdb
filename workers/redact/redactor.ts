// The way of a secret, from bytes to a hole: `update` below has every step in order.

import type { Finding, Rules } from '../../src/model/redaction.ts';
import type { Source } from '../read/source.ts';
import type { Tick } from '../session/context.ts';
import { composeCopy } from './cut/copy.ts';
import { Holes, listFindings } from './cut/holes.ts';
import { Ledger } from './cut/ledger.ts';
import { redactOutside } from './cut/outside.ts';
import { createEchoReader, type Needles } from './echo/echo.ts';
import { echoes } from './judge/values.ts';
import { echoPass, findPass, pointPass } from './passes.ts';
import type { PointedValue, Redaction } from './redaction.ts';
import type { Scanner } from './scanner.ts';
import { remembering } from './text.ts';
import { createUnits, hitListsOf, passQuestionsOn, pointedRanges, streamWindows } from './units.ts';
import type { Reader } from './walk/pass.ts';

/** Counted across redactions, which may share scanners. */
let lastNeedlesId = 0;

/** The scan reads a string that is wholly in quotes as JSON, and sees only what is inside them. */
const unquoted = (pointed: PointedValue): PointedValue => ({
  ...pointed,
  value: pointed.value.replace(/^"([^"\\\n]+)"$/, '$1'),
});

export function createRedaction(scanners: Scanner[]): Redaction {
  const ledger = new Ledger();
  const chunksAt = createUnits('records');
  const windowsAt = createUnits('streams');
  let settled = new Map<Source, Holes>();
  let listed: Finding[] = [];
  let needles: Needles | undefined;
  let needlesKey = '';
  let echoReader: Reader | undefined;
  let isCurrent = false;
  let redactShort = remembering(redact);

  async function update(sources: Source[], rules: Rules, pointed: PointedValue[], tick: Tick): Promise<void> {
    isCurrent = false;
    const chunks = sources.map((source) => chunksAt(source, source.chunks));
    const allChunks = chunks.flat();
    await findPass(scanners, ledger, allChunks, (fraction) => tick(fraction * 0.55));
    while (passQuestionsOn(chunks)) await findPass(scanners, ledger, allChunks, () => tick(0.55));
    const windows = sources.map((source, index) => windowsAt(source, streamWindows(chunks[index])));
    await findPass(scanners, ledger, windows.flat(), (fraction) => tick(0.55 + fraction * 0.05));

    const terms = [...new Set(rules.terms.map((term) => term.trim()).filter(Boolean))];
    const selected = pointed.map(unquoted).filter(({ value }) => value !== '');
    const units = [...allChunks, ...windows.flat()];
    await echoPass(scanners, ledger, units, needlesFor(terms, selected), (fraction) => tick(0.6 + fraction * 0.35));
    const rangesOf = pointedRanges(selected, new Map(sources.map((source, index) => [source, chunks[index]])));
    await pointPass(scanners, ledger, allChunks, rangesOf, () => tick(0.95));

    ledger.choose(rules, terms, selected);
    const holesOf = new Map<Source, Holes>();
    for (const [index, source] of sources.entries()) {
      const holes = new Holes(ledger);
      holesOf.set(source, holes);
      for (const chunk of chunks[index]) {
        const around = windows[index].filter(({ start, end }) => start < chunk.end && end > chunk.start);
        holes.settle([chunk, ...around].flatMap(hitListsOf), chunk.start, chunk.end);
        await tick(0.97);
      }
    }
    settled = holesOf;
    listed = listFindings(ledger, settled.values());
    isCurrent = true;
    redactShort = remembering(redact);
    // A secret that is only in a file's name is listed too.
    for (const source of sources) text(source.name);
  }

  /** The same needles for as long as nothing is added to them, so that no unit is searched twice. */
  function needlesFor(terms: string[], pointed: PointedValue[]): Needles {
    const selected = [...new Set(pointed.map(({ value }) => value))].filter(echoes);
    const key = JSON.stringify([ledger.echoing.length, terms, selected]);
    if (!needles || key !== needlesKey) {
      needlesKey = key;
      needles = { id: ++lastNeedlesId, values: ledger.echoing.concat(selected), terms };
      echoReader = undefined;
    }
    return needles;
  }

  function redact(text: string): string {
    echoReader ??= needles && createEchoReader(needles);
    return redactOutside(text, ledger, echoReader, isCurrent ? listed : undefined);
  }

  /** Names repeat in every row, so short texts are remembered. */
  const text = (given: string) => (given.length > 200 ? redact(given) : redactShort(given));

  function holesIn(source: Source): Holes {
    const holes = settled.get(source);
    if (!holes) throw new Error('This file has not been scanned for secrets yet.');
    return holes;
  }

  return {
    update,
    text,
    findings: () => [...listed],
    reveal: (marker) => ledger.marked(marker)?.value ?? '',
    places(marker) {
      const wanted = ledger.marked(marker)?.index;
      const places: { source: Source; offset: number }[] = [];
      for (const [source, holes] of settled) {
        holes.eachPlace((entry, offset) => entry === wanted && places.push({ source, offset }));
      }
      return places;
    },
    splice(source, start, bytes) {
      const holes = holesIn(source);
      // A followed file may have gained bytes that no scan has seen.
      const scanned = Math.max(0, holes.size - start);
      return holes.splice(start, bytes.length > scanned ? bytes.subarray(0, scanned) : bytes);
    },
    copy: async (source, tick) => composeCopy(source, holesIn(source), tick),
  };
}
