// One frame of a replay. The tab and the GIF both draw with this.
import { formatCount, plural } from './format.ts';
import { type Beat, type Ink, isOutward, type Move, type Replay, RUN_NODE } from './replay.ts';
import { type Box, type Curve, clamp, curveBetween, type Layout, placeBubble, pointOn } from './replay-layout.ts';
import type { Pen } from './replay-pen.ts';
import type { StepKind } from './step.ts';

export interface Moment {
  /** With no such beat, the whole run is shown at rest. */
  beat: number;
  /** The spark travels from 0 to 1. */
  progress: number;
  preview: string;
}

const CROSS = 'M4 4l8 8M12 4l-8 8';
const ICONS: Record<StepKind, string> = {
  other: 'M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6',
  agent: 'M4 5h8q2 0 2 2v5q0 2-2 2H4q-2 0-2-2V7q0-2 2-2zM8 5V2M6 9v1.2M10 9v1.2',
  model: 'M8 1.5Q8.8 7.2 14.5 8Q8.8 8.8 8 14.5Q7.2 8.8 1.5 8Q7.2 7.2 8 1.5z',
  tool: 'M9 1.5L3 9.3h4.5L7 14.5l6-7.8H8.5z',
  retrieval: 'M11.5 7a4.5 4.5 0 1 1-9 0a4.5 4.5 0 1 1 9 0M10.4 10.4L14 14',
  validation: 'M8 1.5l5.5 2V8q0 4.5-5.5 6.5Q2.5 12.5 2.5 8V3.5zM5.8 8l1.6 1.6l3-3.2',
  handoff: 'M2 8h12M10 4l4 4l-4 4',
};

const MOVE_WORDS: Record<Move, string> = {
  call: 'to',
  handoff: 'handoff to',
  return: 'from',
  invalid: 'error message from',
  cancelled: 'cancelled:',
  failure: 'failed:',
};

export function inkOfBeat({ nodes }: Replay, { move, callee }: Beat): Ink {
  const inks: Partial<Record<Move, Ink>> = {
    failure: 'bad',
    invalid: 'warn',
    cancelled: 'muted',
    handoff: 'kind-handoff',
  };
  return inks[move] ?? inkOfKind(nodes[callee].kind);
}

/** Grey suits an agent's bar in the waterfall; here the agent is the lead. */
function inkOfKind(kind: StepKind): Ink {
  return kind === 'agent' ? 'accent' : `kind-${kind}`;
}

interface Tally {
  calls: number;
  failures: number;
  /** Calls that have not returned yet. */
  open: number;
}

/** One failure in a thousand calls earns a badge, but must not turn the whole map red. */
function failsOften({ calls, failures }: Tally): boolean {
  return failures > 0 && failures * 10 >= calls;
}

export function drawScene(pen: Pen, replay: Replay, layout: Layout, moment: Moment): void {
  const current: Beat | undefined = replay.beats[moment.beat];
  const arrived = current ? moment.beat + Number(moment.progress >= 1) : replay.beats.length;
  const tallies = replay.nodes.map((): Tally => ({ calls: 0, failures: 0, open: 0 }));
  const edges = new Map<number, Tally & { beat: Beat; looping: boolean }>();
  replay.beats.forEach((beat, index) => {
    const key = beat.caller * replay.nodes.length + beat.callee;
    const edge = edges.get(key) ?? { beat, looping: false, calls: 0, failures: 0, open: 0 };
    edges.set(key, edge);
    edge.looping ||= beat.loop > 0 && beat.loop === current?.loop;
    if (index >= arrived) return;
    for (const tally of beat.move === 'handoff' ? [edge] : [edge, tallies[beat.callee]]) {
      if (isOutward(beat)) tally.calls += beat.count;
      if (beat.move === 'failure') tally.failures += beat.count;
      tally.open += isOutward(beat) ? beat.count : -beat.count;
    }
  });

  pen.box({ x: 0, y: 0, width: layout.width, height: layout.height }, 0, pen.colour('bg'));
  for (const lane of layout.lanes) {
    pen.box(lane, 14, pen.colour('panel'));
    const title =
      lane.lane === 'Agents' && !replay.nodes.slice(1).some((node) => node.lane === 'Agents') ? '' : lane.lane;
    pen.write(
      pen.wrap(title.toUpperCase(), { ink: 'muted', size: 10, weight: 600 }, lane.width),
      lane.x + 14,
      lane.y + 7,
    );
  }
  const busiest = Math.max(8, ...[...edges.values()].map(({ calls }) => calls));
  for (const edge of edges.values()) {
    const { beat, calls, looping } = edge;
    trace(pen, curveBetween(layout, beat.caller, beat.callee), 0, 1);
    const ink = failsOften(edge) ? 'bad' : inkOfBeat(replay, beat);
    const strength = looping || !current ? 0.75 : 0.4;
    pen.canvas.setLineDash(calls ? [] : [1, 6]);
    pen.line(calls ? pen.colour(ink, strength) : pen.colour('line-strong', 0.6), 1.2 + (1.6 * calls) / busiest);
  }
  pen.canvas.setLineDash([]);

  const spark = current && sparkOf(replay, layout, current, moment.progress);
  if (spark) drawTrail(pen, spark);
  for (const [node, box] of layout.nodes.entries()) {
    const lit = spark?.node === node ? spark.ink : undefined;
    drawNode(pen, replay, node, box, tallies[node], lit, !current);
  }
  if (!current || !spark) return;
  drawBubble(pen, layout, current, spark, moment);
  drawSpark(pen, spark);
}

type Spark = ReturnType<typeof sparkOf>;

function sparkOf(replay: Replay, layout: Layout, beat: Beat, progress: number) {
  const curve = curveBetween(layout, beat.caller, beat.callee);
  if (!isOutward(beat)) curve.reverse();
  const along = (1 - Math.cos(Math.PI * clamp(progress, 0, 1))) / 2;
  const [from, to] = isOutward(beat) ? [beat.caller, beat.callee] : [beat.callee, beat.caller];
  // The light stays on what failed, not on whoever hears of it.
  return { curve, along, node: along < 1 || beat.move === 'failure' ? from : to, ink: inkOfBeat(replay, beat) };
}

function trace({ canvas }: Pen, curve: Curve, from: number, to: number): void {
  canvas.beginPath();
  for (let part = 0; part <= 40; part++) {
    const { x, y } = pointOn(curve, from + ((to - from) * part) / 40);
    canvas.lineTo(x, y);
  }
}

function drawNode(
  pen: Pen,
  replay: Replay,
  node: number,
  box: Box,
  tally: Tally,
  lit: Ink | undefined,
  atRest: boolean,
): void {
  const { kind, name } = replay.nodes[node];
  const { calls, failures, open } = tally;
  const ink = calls ? inkOfKind(kind) : 'muted';
  const radius = node === RUN_NODE ? box.height / 2 : 11;
  if (lit) for (const weight of [18, 9]) pen.box(box, radius, undefined, pen.colour(lit, 0.12), weight);
  pen.box(box, radius, pen.colour('bg'));
  const edge = lit ?? (failsOften(tally) ? 'bad' : open > 0 ? ink : undefined);
  pen.box(
    box,
    radius,
    failsOften(tally) ? pen.colour('bad', 0.1) : undefined,
    pen.colour(edge ?? 'line-strong', edge ? 1 : 0.45),
    lit ? 2 : 1.2,
  );
  const middle = box.y + box.height / 2;
  if (node === RUN_NODE) {
    const label = pen.wrap(name, { ink: 'text', size: 13, weight: 600 }, box.width);
    pen.write(label, box.x + (box.width - label.width) / 2, middle - label.height / 2);
    return;
  }

  const roomy = box.width >= 170;
  const inset = roomy ? 45 : 29;
  if (roomy) pen.box({ x: box.x + 8, y: middle - 15, width: 30, height: 30 }, 8, pen.colour(ink, 0.15));
  pen.icon(ICONS[kind], { x: box.x + (roomy ? 23 : 16), y: middle }, ink, roomy ? 1.05 : 0.9);
  const room = box.width - inset - 6;
  const note = pen.wrap(describeTally(tally, atRest), { ink: failures ? 'bad' : 'muted', size: 11 }, room);
  const title = pen.wrap(name, { ink: calls ? 'text' : 'muted', size: roomy ? 13 : 12, weight: 600 }, room);
  const top = middle - (title.height + note.height) / 2;
  pen.write(title, box.x + inset, top);
  pen.write(note, box.x + inset, top + title.height);
  if (failures) {
    const corner = { x: box.x + box.width - 3, y: box.y + 2 };
    pen.dot(corner, 9, pen.colour('bad'), pen.colour('panel'), 2);
    pen.icon(CROSS, corner, 'bg', 0.7);
  }
}

function describeTally({ calls, failures, open }: Tally, atRest: boolean): string {
  if (failures > 0) return calls === 1 ? 'failed' : `${formatCount(failures)} of ${formatCount(calls)} failed`;
  if (atRest && open > 0) return `${formatCount(open)} unfinished`;
  return calls > 0 ? plural(calls, 'call') : '';
}

function drawTrail(pen: Pen, { curve, along, ink }: Spark): void {
  trace(pen, curve, 0, along);
  pen.line(pen.colour(ink, 0.16), 9);
  pen.line(pen.colour(ink), 2.5);
  // The tail is longest at full speed.
  const tail = Math.sin(Math.PI * along) * 0.3;
  for (let part = 1; part <= 4; part++) {
    trace(pen, curve, Math.max(0, along - (tail * part) / 4), along);
    pen.line(pen.colour(ink, 0.3), 10 - part * 1.5);
  }
}

function drawSpark(pen: Pen, { curve, along, ink }: Spark): void {
  const head = pointOn(curve, along);
  pen.dot(head, 14, pen.colour(ink, 0.14));
  pen.dot(head, 9, pen.colour(ink, 0.3));
  pen.dot(head, 5.5, pen.colour(ink));
  pen.dot(head, 2.5, '#fff');
}

function drawBubble(pen: Pen, layout: Layout, beat: Beat, { curve, along, ink }: Spark, { preview }: Moment): void {
  const room = Math.min(320, layout.width - 60);
  const times = beat.count > 1 ? `${beat.loop ? 'loop ' : ''}×${formatCount(beat.count)}` : '';
  const badge = pen.wrap(times, { ink: 'bg', size: 11, weight: 700 }, room);
  const badgeWidth = times ? badge.width + 22 : 0;
  const head = pen.wrap(`${MOVE_WORDS[beat.move]} ${beat.name}`, { ink, size: 11, weight: 600 }, room - badgeWidth);
  const body = pen.wrap(preview, { ink: 'text', size: 13 }, room, 2);
  const width = Math.ceil(Math.max(head.width + badgeWidth, body.width)) + 24;
  const height = head.height + body.height + 14;

  const { x, y } = placeBubble(layout, curve, along, width, height);
  const box = { x, y, width, height };
  pen.box(box, 10, pen.colour('bg'));
  pen.box(box, 10, pen.colour(ink, 0.1), pen.colour(ink), 1.2);
  pen.write(head, x + 12, y + 7);
  pen.write(body, x + 12, y + 7 + head.height);
  if (!times) return;
  pen.box({ x: x + width - badgeWidth, y: y + 6, width: badgeWidth - 8, height: 16 }, 8, pen.colour(ink));
  pen.write(badge, x + width - badgeWidth + 7, y + 6);
}
