// Reads the renderer's answers, which are one line of JSON and then any pixels.

/** The renderer was reached, and found a fault. */
export class Refusal extends Error {
  /** @param {{text: string, message: string}} fault */
  constructor({ text, message }) {
    super(text);
    /** The fault, without its file or setting. */
    this.reason = message.replace(/^-D .*?=.*?: /, "");
  }
}

/** Throws a Refusal. @param {{isRefusal: boolean, bytes: Uint8Array<ArrayBuffer>}} answer */
export function readAnswer({ isRefusal, bytes }) {
  const lineEnd = bytes.indexOf("\n".charCodeAt(0));
  const length = lineEnd < 0 ? bytes.length : lineEnd;
  const facts = JSON.parse(new TextDecoder().decode(bytes.subarray(0, length)));
  if (isRefusal) throw new Refusal(facts);
  return { facts, rest: bytes.subarray(length + 1) };
}

/**
 * The image at the start of these RGBA bytes.
 * @param {Uint8Array<ArrayBuffer>} bytes @param {{width: number, height: number}} size
 */
export const readImage = (bytes, { width, height }) =>
  new ImageData(new Uint8ClampedArray(bytes.buffer, bytes.byteOffset, 4 * width * height), width);
