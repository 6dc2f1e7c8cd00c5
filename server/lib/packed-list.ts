import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** A list of plain data that is kept compressed, and unpacked a batch at a time whenever it is read. */
export class PackedList<Item> implements Iterable<Item> {
  length = 0;
  private readonly batches: Uint8Array[] = [];

  add(items: readonly Item[]): void {
    this.length += items.length;
    // A copy, since zlib's result keeps a larger buffer alive.
    this.batches.push(new Uint8Array(deflateRawSync(JSON.stringify(items), { level: 1 })));
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (const batch of this.batches) yield* JSON.parse(inflateRawSync(batch).toString()) as Item[];
  }
}
