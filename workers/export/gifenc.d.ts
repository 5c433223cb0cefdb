// The part of gifenc that we use. It ships no types, and its main entry is CommonJS.
declare module 'gifenc/dist/gifenc.esm.js' {
  interface FrameOptions {
    palette?: number[][];
    /** Milliseconds. */
    delay: number;
    /** Index 0 is then transparent. */
    transparent: boolean;
    dispose: number;
  }
  export function GIFEncoder(): {
    writeFrame(indexes: Uint8Array, width: number, height: number, options: FrameOptions): void;
    finish(): void;
    bytesView(): Uint8Array<ArrayBuffer>;
  };
  export function nearestColorIndex(palette: number[][], colour: number[]): number;
}
