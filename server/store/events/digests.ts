// Beside its columns, a block has 32 bits for each distinct URL, hash and fingerprint. A search for
// such values then opens only the blocks that hold them.
import type { Field } from './model.ts';

const DIGEST_BYTES = 4;
const FNV_PRIME = 0x01000193;
/** The sightings say where hosts are, and nothing searches for the others by themselves. */
const LEFT_OUT: readonly Field[] = [
  'machine',
  'way',
  'name',
  'addresses',
  'queryHash',
  'signature',
];

export const hasDigests = (field: Field): boolean => !LEFT_OUT.includes(field);

/** Stored blocks depend on it, so it must never change. */
function digestOf(text: string): number {
  let digest = text.length;
  for (let index = 0; index < text.length; index++) {
    digest = Math.imul(digest ^ text.charCodeAt(index), FNV_PRIME);
  }
  return digest;
}

export function packDigests(texts: readonly string[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(texts.length * DIGEST_BYTES));
  texts.forEach((text, place) => view.setInt32(place * DIGEST_BYTES, digestOf(text), true));
  return new Uint8Array(view.buffer);
}

/** Returns what tells whether a block may hold one of these texts. */
export function digestTest(texts: readonly string[]): (packed: Uint8Array) => boolean {
  const wanted = new Set(texts.map(digestOf));
  return (packed) => {
    const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
    for (let at = 0; at < packed.length; at += DIGEST_BYTES) {
      if (wanted.has(view.getInt32(at, true))) return true;
    }
    return false;
  };
}
