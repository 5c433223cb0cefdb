// Pixels to GIF bytes.
/// <reference path="./gifenc.d.ts" />
import { GIFEncoder, nearestColorIndex } from 'gifenc/dist/gifenc.esm.js';
import type { Theme } from '../../src/model/replay.ts';

const TRANSPARENT = 0;
const KEEP_LAST_FRAME = 1;

/** Nearly every pixel is an ink over the background, so even ramps beat a sampled palette and never flicker. */
function paletteOf({ bg, panel, ...inks }: Theme): number[][] {
  const colours = Object.values(inks);
  const shades = Math.floor(253 / colours.length);
  const ramps = colours.flatMap((ink) =>
    Array.from({ length: shades }, (_, shade) => {
      const strength = ((shade + 1) / shades) ** 1.3;
      return bg.map((from, channel) => Math.round(from + (ink[channel] - from) * strength));
    }),
  );
  return [bg, panel, ...ramps];
}

/** Each frame holds only the pixels that differ from the frame before. */
export function createFrameWriter(width: number, height: number, theme: Theme) {
  const encoder = GIFEncoder();
  const colours = paletteOf(theme);
  const indexOfColour = new Uint8Array(1 << 24);
  const indexes = new Uint8Array(width * height);
  let before: Uint32Array | undefined;
  return {
    write({ data }: ImageData, delay: number): void {
      const pixels = new Uint32Array(data.buffer);
      indexes.fill(TRANSPARENT);
      for (let at = 0; at < pixels.length; at++) {
        if (before && pixels[at] === before[at]) continue;
        const rgb = pixels[at] & 0xffffff;
        indexOfColour[rgb] ||= 1 + nearestColorIndex(colours, [rgb & 255, (rgb >> 8) & 255, rgb >> 16]);
        indexes[at] = indexOfColour[rgb];
      }
      const palette = before ? undefined : [theme.bg, ...colours];
      encoder.writeFrame(indexes, width, height, { palette, delay, transparent: !palette, dispose: KEEP_LAST_FRAME });
      before = pixels;
    },
    size: () => encoder.bytesView().length,
    finish(): Blob {
      encoder.finish();
      return new Blob([encoder.bytesView()], { type: 'image/gif' });
    },
  };
}
