// Writes a zip file whose members are stored as they are. It runs in the worker and in Node.

const CRC_OF_BYTE = Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});

/** @param {Uint8Array} bytes */
const crc32 = (bytes) => ~bytes.reduce((crc, byte) => CRC_OF_BYTE[(crc ^ byte) & 255] ^ (crc >>> 8), -1);

// Numbers are little-endian.
const u16 = (/** @type {number} */ n) => [n & 255, (n >>> 8) & 255];
const u32 = (/** @type {number} */ n) => [...u16(n), ...u16(n >>> 16)];

/** @param {[string, Uint8Array<ArrayBuffer>][]} files Each path, and its bytes. */
export function zip(files) {
  const [VERSION, UTF8_NAMES, STORED, FIRST_DAY_OF_1980] = [10, 1 << 11, 0, 33];
  const members = [];
  const directory = [];
  let offset = 0;
  for (const [path, bytes] of files) {
    const name = new TextEncoder().encode(path);
    const facts = [
      ...[VERSION, UTF8_NAMES, STORED, 0, FIRST_DAY_OF_1980].flatMap(u16),
      ...[crc32(bytes), bytes.length, bytes.length].flatMap(u32),
      ...[name.length, 0].flatMap(u16),
    ];
    const header = new Uint8Array([...u32(0x04034b50), ...facts, ...name]);
    members.push(header, bytes);
    // A Unix file that anyone may read. Some tools take other systems' names for a code page.
    const [madeBy, mode] = [u16(0x300 + VERSION), u32(0o100644 << 16)];
    directory.push(...u32(0x02014b50), ...madeBy, ...facts, ...[0, 0, 0].flatMap(u16), ...mode);
    directory.push(...u32(offset), ...name);
    offset += header.length + bytes.length;
  }
  const counts = [0, 0, files.length, files.length].flatMap(u16);
  const end = [...u32(0x06054b50), ...counts, ...u32(directory.length), ...u32(offset), ...u16(0)];
  return new Blob([...members, new Uint8Array([...directory, ...end])], { type: "application/zip" });
}
