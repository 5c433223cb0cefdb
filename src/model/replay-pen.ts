// Drawing helpers for the replay, on a canvas of the page or of a worker.
import { MARKER } from './redaction.ts';
import type { Ink, Theme } from './replay.ts';
import type { Box, Point } from './replay-layout.ts';

export type Canvas = Omit<OffscreenCanvasRenderingContext2D, 'canvas'>;

export interface TextStyle {
  ink: Ink;
  size: number;
  weight?: number;
}

/** Lines of words and markers, measured and ready to draw. */
export interface Wrapped {
  style: TextStyle;
  width: number;
  height: number;
  pieces: (Point & { text: string; width: number; marker: boolean })[];
}

const MARKER_PADDING = 5;
const LINE_HEIGHT = 1.4;

export type Pen = ReturnType<typeof createPen>;

export function createPen(canvas: Canvas, theme: Theme) {
  const colour = (ink: Ink, alpha = 1) => `rgb(${theme[ink].join(' ')} / ${alpha})`;
  const setFont = ({ size, weight = 400 }: TextStyle, marker: boolean) => {
    canvas.font = `${marker ? `500 ${size - 2}` : `${weight} ${size}`}px Inter, system-ui, sans-serif`;
  };

  /** Breaks text into at most `mostLines` lines, the last of which may end in an ellipsis. */
  function wrap(text: string, style: TextStyle, room: number, mostLines = 1): Wrapped {
    const lineHeight = Math.round(style.size * LINE_HEIGHT);
    const pieces: Wrapped['pieces'] = [];
    let x = 0;
    let line = 0;
    const parts = text.split(MARKER);
    lines: for (const [index, part] of parts.entries()) {
      const marker = index % 2 === 1;
      setFont(style, marker);
      const measure = (piece: string) => canvas.measureText(piece).width + (marker ? 2 * MARKER_PADDING : 0);
      const put = (piece: string) => {
        pieces.push({ text: piece, marker, x, y: (line + 0.5) * lineHeight, width: measure(piece) });
        x += measure(piece);
      };
      for (let rest = part; rest; ) {
        if (x + measure(rest) <= room) {
          put(rest);
          break;
        }
        const isLast = line === mostLines - 1;
        const letters = [...rest];
        let fitting = 0;
        for (let stride = 128; stride > 0; stride >>= 1) {
          const longer = letters.slice(0, fitting + stride).join('') + (isLast ? '…' : '');
          if (fitting + stride < letters.length && x + measure(longer) <= room) fitting += stride;
        }
        if (isLast) {
          put(`${letters.slice(0, fitting).join('').trimEnd()}…`);
          break lines;
        }
        const space = letters.lastIndexOf(' ', fitting);
        const cut = marker ? 0 : space > fitting / 2 ? space : fitting;
        if (cut > 0) put(letters.slice(0, cut).join(''));
        rest = letters.slice(cut).join('').trimStart();
        x = 0;
        line++;
      }
    }
    const width = Math.max(0, ...pieces.map((piece) => piece.x + piece.width));
    return { style, pieces, width, height: pieces.length ? (line + 1) * lineHeight : 0 };
  }

  function box({ x, y, width, height }: Box, radius: number, fill?: string, stroke?: string, weight = 1): void {
    canvas.beginPath();
    canvas.roundRect(x, y, width, height, radius);
    if (fill) {
      canvas.fillStyle = fill;
      canvas.fill();
    }
    if (stroke) line(stroke, weight);
  }

  /** Strokes the current path, or the one given. */
  function line(stroke: string, weight: number, path?: Path2D): void {
    canvas.strokeStyle = stroke;
    canvas.lineWidth = weight;
    canvas.lineCap = 'round';
    canvas.lineJoin = 'round';
    if (path) canvas.stroke(path);
    else canvas.stroke();
  }

  /** From its top left corner. Markers are pills, as on the page. */
  function write({ style, pieces }: Wrapped, left: number, top: number): void {
    canvas.textBaseline = 'middle';
    for (const { text, marker, width, ...at } of pieces) {
      const [x, y] = [Math.round(left + at.x), Math.round(top + at.y)];
      if (marker) box({ x, y: y - style.size * 0.6, width, height: style.size * 1.2 }, 4, colour('text'));
      setFont(style, marker);
      canvas.fillStyle = colour(marker ? 'bg' : style.ink);
      canvas.fillText(text, x + (marker ? MARKER_PADDING : 0), y + 0.5);
    }
  }

  function dot({ x, y }: Point, radius: number, fill?: string, stroke?: string, weight?: number): void {
    box({ x: x - radius, y: y - radius, width: radius * 2, height: radius * 2 }, radius, fill, stroke, weight);
  }

  /** An SVG path on a grid of 16, around a point. */
  function icon(path: string, { x, y }: Point, ink: Ink, scale = 1): void {
    canvas.save();
    canvas.transform(scale, 0, 0, scale, x - 8 * scale, y - 8 * scale);
    line(colour(ink), 1.6 / scale, new Path2D(path));
    canvas.restore();
  }

  return { canvas, colour, wrap, write, box, line, dot, icon };
}
