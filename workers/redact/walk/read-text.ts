import { byStart, FILL, type Hit } from '../hit.ts';
import * as Has from './has.ts';
import { eachLayer } from './layers.ts';
import type { Field, Pass } from './pass.ts';
import { Stretch } from './stretch.ts';
import type { Survey } from './survey.ts';
import { Walk } from './walk.ts';

/** Layers within layers are followed this far. A decoding counts as two. */
const DEEPEST_LAYER = 12;
const BEGINS_AS_JSON = /^\s{0,40}(?:[[{"]|data: ?\{)/;

/** Reads a text and everything that is encoded in it: JSON by a walk, which comes back here for each string. */
export function readText(text: string, field: Field, pass: Pass, depth: number, hits: Hit[]): void {
  const { reader } = pass;
  if (text.length < reader.shortest) return;
  if (depth < DEEPEST_LAYER && BEGINS_AS_JSON.test(text)) {
    const isEvents = text[0] === 'd';
    const walk = new Walk(new Stretch(text), pass, depth + 1, hits);
    if (walk.read(field.role, true, isEvents)) {
      walk.readStreams();
      return;
    }
  }
  const surveyed = reader.survey(text);
  reader.text(surveyed, field, hits);
  if (depth < DEEPEST_LAYER && (surveyed.has & Has.ESCAPE || surveyed.runs.length > 0))
    readLayers(surveyed, field, pass, depth, hits);
}

function readLayers(surveyed: Survey, field: Field, pass: Pass, depth: number, hits: Hit[]): void {
  eachLayer(surveyed, (layer) => {
    const inner: Hit[] = [];
    pass.decoded++;
    readText(layer.text, field, pass, depth + 2, inner);
    for (const hit of inner.sort(byStart)) {
      layer.place(hit);
      // Quotes would mean nothing in the encoded text.
      if (hit.fill !== FILL.nothing) hit.fill = FILL.marker;
      hits.push(hit);
    }
  });
}
