// The checksum of gzip and zip, which fflate does not check. Four bytes a step.
const TABLE = new Int32Array(1024);
for (let index = 0; index < TABLE.length; index++) {
  let entry = index < 256 ? index : TABLE[index - 256];
  for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
  TABLE[index] = entry;
}

/** `earlier` is the checksum of the bytes before these. */
export function crc32(bytes: Uint8Array, earlier: number): number {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let crc = ~earlier;
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) {
    crc ^= words.getInt32(at, true);
    const low = TABLE[768 + (crc & 255)] ^ TABLE[512 + ((crc >>> 8) & 255)];
    crc = low ^ TABLE[256 + ((crc >>> 16) & 255)] ^ TABLE[crc >>> 24];
  }
  for (; at < bytes.length; at++) crc = TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}
