// Whole numbers below 2^53, seven bits a byte. Bit operators would cut them to 32 bits.

const MOST_BYTES = 8;
const MORE = 0x80;

export function packNumbers(numbers: Float64Array): Uint8Array {
  const bytes = Buffer.allocUnsafe(numbers.length * MOST_BYTES);
  let end = 0;
  for (let index = 0; index < numbers.length; index++) {
    let rest = numbers[index] ?? 0;
    for (; rest >= MORE; rest = Math.floor(rest / MORE)) bytes[end++] = (rest & 0x7f) | MORE;
    bytes[end++] = rest;
  }
  return bytes.subarray(0, end);
}

/** Fills `numbers` with the first ones. Those past the end of the bytes are 0. */
export function unpackNumbers(bytes: Uint8Array, numbers: Float64Array): void {
  let index = 0;
  for (let at = 0; at < bytes.length && index < numbers.length; index++) {
    let byte = bytes[at++] ?? 0;
    let number = byte & 0x7f;
    for (let scale = MORE; byte >= MORE; scale *= MORE) {
      byte = bytes[at++] ?? 0;
      number += (byte & 0x7f) * scale;
    }
    numbers[index] = number;
  }
  numbers.fill(0, index);
}
