// Where the nodes of a replay stand, and the curves between them.
import { LANES, type Lane, type Replay, RUN_NODE } from './replay.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Layout {
  width: number;
  /** More than was offered when the lanes need it. */
  height: number;
  lanes: (Box & { lane: Lane })[];
  /** By node. */
  nodes: Box[];
}

/** The control points of a cubic Bézier curve. */
export type Curve = [Point, Point, Point, Point];

const MARGIN = 12;
const NODE_HEIGHT = 46;
const NODE_GAP = 12;
const LANE_HEAD = 26;
const RUN_WIDTH = 60;
const NARROWEST_NODE = 130;
const WIDEST_NODE = 196;
/** Between lanes there is room for a spark's bubble. */
const LEAST_LANE_GAP = 76;
const MOST_LANE_GAP = 130;
const BUBBLE_OFFSET = 20;
const TURN = 60;

export function layOut({ nodes }: Replay, width: number, offeredHeight: number): Layout {
  const lanes = LANES.map((lane) => {
    const members = [...nodes.keys()].filter((node) => node !== RUN_NODE && nodes[node].lane === lane);
    const hasRun = lane === nodes[RUN_NODE].lane;
    const indent = hasRun && members.length > 0 ? RUN_WIDTH + NODE_GAP * 2 : 0;
    const room = width - 2 * (MARGIN + NODE_GAP) - indent;
    const fitting = Math.max(1, Math.floor((room + NODE_GAP) / (NARROWEST_NODE + NODE_GAP)));
    const rows = Math.max(Number(hasRun), Math.ceil(members.length / fitting));
    return { lane, members, hasRun, indent, room, rows, height: LANE_HEAD + rows * (NODE_HEIGHT + NODE_GAP) };
  }).filter(({ rows }) => rows > 0);

  const lanesHeight = lanes.reduce((sum, lane) => sum + lane.height, 2 * MARGIN);
  const gaps = Math.max(1, lanes.length - 1);
  const gap = clamp((offeredHeight - lanesHeight) / gaps, LEAST_LANE_GAP, MOST_LANE_GAP);
  const height = Math.max(offeredHeight, lanesHeight + gaps * gap);
  const layout: Layout = { width, height, lanes: [], nodes: [] };

  let y = Math.round(MARGIN + (height - lanesHeight - gaps * gap) / 2);
  for (const { lane, members, hasRun, indent, room, rows, height } of lanes) {
    layout.lanes.push({ lane, x: MARGIN, y, width: width - 2 * MARGIN, height });
    const left = MARGIN + NODE_GAP;
    const top = y + LANE_HEAD;
    if (hasRun) {
      const x = indent ? left : Math.round((width - RUN_WIDTH) / 2);
      layout.nodes[RUN_NODE] = { x, y: top, width: RUN_WIDTH, height: NODE_HEIGHT };
    }
    // Two rows interlock like bricks where there is room, so that curves reach the lower through gaps in the upper.
    const interlocks = rows === 2 && (2 * room) / (members.length + 1) >= NARROWEST_NODE;
    const columns = interlocks ? (members.length + 1) / 2 : Math.ceil(members.length / rows);
    const pitch = Math.min((room + NODE_GAP) / columns, WIDEST_NODE + 70);
    const nodeWidth = Math.floor(Math.min(pitch - NODE_GAP, WIDEST_NODE));
    const first = Math.max(left + indent, (width - (columns - 1) * pitch - nodeWidth) / 2);
    members.forEach((node, index) => {
      const x = Math.round(first + (interlocks ? index / 2 : Math.floor(index / rows)) * pitch);
      layout.nodes[node] = {
        x,
        y: top + (index % rows) * (NODE_HEIGHT + NODE_GAP),
        width: nodeWidth,
        height: NODE_HEIGHT,
      };
    });
    y += Math.round(height + gap);
  }
  return layout;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** Down or up between rows, straight across between neighbours, and otherwise in an arc over the row. */
export function curveBetween({ nodes }: Layout, caller: number, callee: number): Curve {
  const from = nodes[caller];
  const to = nodes[callee];
  const centre = (box: Box) => box.x + box.width / 2;
  // Ports lean towards the other end, so that curves fan out.
  const port = (box: Box, other: Box) =>
    centre(box) + clamp((centre(other) - centre(box)) / 900, -0.35, 0.35) * box.width;
  const join = (start: Point, end: Point, y: number): Curve => [start, { x: start.x, y }, { x: end.x, y }, end];

  if (from.y !== to.y) {
    const [startY, endY] = from.y < to.y ? [from.y + from.height, to.y] : [from.y, to.y + to.height];
    // It turns early, to come straight down between the nodes of a first row.
    const turn = startY + clamp((endY - startY) / 2, -TURN, TURN);
    return join(
      { x: caller === RUN_NODE ? centre(from) : port(from, to), y: startY },
      { x: centre(to), y: endY },
      turn,
    );
  }
  const isNext = to.x > from.x && !nodes.some(({ x, y }) => y === from.y && x > from.x && x < to.x);
  if (isNext) {
    const y = from.y + from.height / 2;
    return join({ x: from.x + from.width, y }, { x: to.x, y }, y);
  }
  const side = Math.sign(to.x - from.x) || -1;
  // The run's curves leave by its side, clear of the lane's title.
  const start =
    caller === RUN_NODE
      ? { x: from.x + from.width, y: from.y + from.height / 2 }
      : { x: centre(from) + side * from.width * 0.25, y: from.y };
  const end = { x: centre(to) - side * to.width * 0.4, y: to.y };
  return [start, { x: start.x + side * 12, y: from.y - 54 }, { x: end.x, y: from.y - 48 }, end];
}

export function pointOn([a, b, c, d]: Curve, t: number): Point {
  const s = 1 - t;
  const mix = (axis: keyof Point) => s ** 3 * a[axis] + 3 * s * t * (s * b[axis] + t * c[axis]) + t ** 3 * d[axis];
  return { x: mix('x'), y: mix('y') };
}

/** A bubble rides beside its spark, but only in the nearest gap between lanes, where it hides no node. */
export function placeBubble(layout: Layout, curve: Curve, along: number, width: number, height: number): Point {
  const { lanes } = layout;
  const middle = pointOn(curve, 0.5).y;
  const gaps = lanes.slice(0, Math.max(1, lanes.length - 1)).map((lane, index) => {
    const [top, bottom] = [lane.y + lane.height, lanes[index + 1]?.y ?? layout.height];
    return { top, bottom, away: Math.max(top - middle, middle - bottom) };
  });
  const gap = gaps.reduce((best, next) => (next.away < best.away ? next : best));

  // Ahead of the spark it leaves the lit path in view.
  const [start, , , end] = curve;
  const reach = width / 2 + BUBBLE_OFFSET;
  const ahead = end.x >= start.x ? 1 : -1;
  const roomAhead = ahead > 0 ? layout.width - end.x : end.x;
  const side = roomAhead > width + BUBBLE_OFFSET || roomAhead > layout.width / 2 ? ahead : -ahead;
  const spark = pointOn(curve, along);
  const centre = gap.away > 0 ? spark.x : spark.x + side * reach;
  return {
    x: Math.round(clamp(centre - width / 2, 8, layout.width - width - 8)),
    y: Math.round(clamp(spark.y - height / 2, gap.top + 4, gap.bottom - height - 14)),
  };
}
