const BLOB_PART_BYTES = 1 << 23;

/** Hands bytes over to the browser's blob store as they come, so that they do not pile up here. */
export class BlobBuilder {
  size = 0;
  private readonly parts: Blob[] = [];
  private waiting: Uint8Array<ArrayBuffer>[] = [];
  private waitingBytes = 0;

  add(chunk: Uint8Array): void {
    this.waiting.push(chunk as Uint8Array<ArrayBuffer>);
    this.waitingBytes += chunk.length;
    this.size += chunk.length;
    if (this.waitingBytes < BLOB_PART_BYTES) return;
    this.parts.push(new Blob(this.waiting));
    this.waiting = [];
    this.waitingBytes = 0;
  }

  blob(type = ''): Blob {
    return new Blob([...this.parts, ...this.waiting], { type });
  }
}
