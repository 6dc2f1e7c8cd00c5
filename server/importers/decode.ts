import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

const SAMPLE_BYTES = 512;
const LONGEST_UTF8_TAIL = 3;

function zeroShare(bytes: Uint8Array, parity: 0 | 1): number {
  const sample = bytes.subarray(0, SAMPLE_BYTES).filter((_, index) => index % 2 === parity);
  return sample.filter((byte) => byte === 0).length / Math.max(sample.length, 1);
}

/** By its mark, else by where the zero bytes fall, else by whether it is valid UTF-8. */
export function detectEncoding(head: Uint8Array, complete: boolean): Encoding {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';
  if (zeroShare(head, 1) > 0.7 && zeroShare(head, 0) < 0.1) return 'utf-16le';
  if (zeroShare(head, 0) > 0.7 && zeroShare(head, 1) < 0.1) return 'utf-16be';

  for (let cut = 0; cut <= (complete ? 0 : LONGEST_UTF8_TAIL); cut++) {
    if (isUtf8(head.subarray(0, head.length - cut))) return 'utf-8';
  }
  // A stray byte in a file that otherwise holds UTF-8 does not make it a Windows file.
  const holdsUtf8 = /[\u0080-\ufffc]/.test(Buffer.from(head).toString());
  return holdsUtf8 ? 'utf-8' : 'windows-1252';
}

function byteDecoder(encoding: Encoding): (bytes: Uint8Array) => string {
  if (encoding === 'utf-8') {
    const decoder = new StringDecoder('utf8');
    return (bytes) => decoder.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  }
  const decoder = new TextDecoder(encoding);
  return (bytes) => decoder.decode(bytes, { stream: true });
}

/** Decodes a file piece by piece, drops byte-order marks, and makes every line end LF. */
export function textDecoder(encoding: Encoding): (bytes: Uint8Array) => string {
  const decode = byteDecoder(encoding);
  let endedInReturn = false;
  return (bytes) => {
    let text = decode(bytes);
    if (text === '') return text;
    if (endedInReturn) text = text.replace(/^\r?\n/, '');
    endedInReturn = text.endsWith('\r');
    // Files joined with `cat` have a mark at each seam.
    if (text.includes('\ufeff')) text = text.replace(/^\ufeff/gm, '');
    // A Windows file that was converted once more ends its lines with CR CR LF.
    return text.includes('\r') ? text.replace(/\r\r?(?:\n|$)|\r/g, '\n') : text;
  };
}
