import { decode } from './bytes.ts';

const WINDOW_BYTES = 1 << 16;
const RETRY_AFTER_BYTES = 1 << 19;
const LENIENT = new TextDecoder();

/**
 * Decodes neighbouring slices of bytes that do not change. A call to the decoder costs as much as parsing a small
 * record, so where the bytes are ASCII, and offsets in bytes and in text agree, it decodes many records at once.
 */
export class SliceDecoder {
  private start = 0;
  private text = '';
  private retryAt = 0;

  constructor(readonly bytes: Uint8Array) {}

  decode(from: number, to: number): string {
    const covered = () => from >= this.start && to <= this.start + this.text.length;
    if (!covered() && (from >= this.retryAt || from < this.start - RETRY_AFTER_BYTES) && to - from < WINDOW_BYTES / 4)
      this.moveTo(from);
    return covered() ? this.text.slice(from - this.start, to - this.start) : decode(this.bytes.subarray(from, to));
  }

  private moveTo(start: number): void {
    const window = this.bytes.subarray(start, start + WINDOW_BYTES);
    const text = LENIENT.decode(window);
    const isAscii = text.length === window.length && !text.includes('\ufffd');
    this.start = start;
    this.text = isAscii ? text : '';
    // A window is also dear when the next slice lies far from it.
    this.retryAt = start + (isAscii ? WINDOW_BYTES / 2 : RETRY_AFTER_BYTES);
  }
}
