const FIRST_SLOTS = 64;
const SLOT = { hash: 0, place: 1, start: 2 } as const;
const NUMBERS_PER_SLOT = 4;
const MOST_BYTES_PER_CHARACTER = 3;
const FNV_PRIME = 0x01000193;

/**
 * Numbers distinct texts from 1, outside the JavaScript heap. A `Map` takes three times as long
 * over texts that were just cut from a line, and each would keep its chunk of the file alive.
 */
export class Dictionary {
  /** The texts in UTF-8, each ended by a NUL. */
  private bytes = Buffer.alloc(FIRST_SLOTS);
  bytesUsed = 0;
  private size = 0;
  /** At most half of them are in use. */
  private slots = new Int32Array(FIRST_SLOTS * NUMBERS_PER_SLOT);

  placeOf(text: string): number {
    this.makeRoom(text.length * MOST_BYTES_PER_CHARACTER + 1);
    const { bytes, slots, bytesUsed: start } = this;

    // The text stands after the last one until it proves new.
    let end = start;
    let hash = 0;
    let codes = 0;
    for (let index = 0; index < text.length; index++) {
      const code = (bytes[end++] = text.charCodeAt(index));
      codes |= code;
      hash = Math.imul(hash ^ code, FNV_PRIME);
    }
    if (codes >= 0x80) end = start + bytes.write(text, start);
    bytes[end++] = 0;
    hash ^= hash >>> 15;

    let at = this.slotFor(hash);
    for (; slots[at + SLOT.place] !== 0; at = this.slotAfter(at)) {
      if (slots[at + SLOT.hash] === hash && this.isRepeated(slots[at + SLOT.start] ?? 0, end)) {
        return slots[at + SLOT.place] ?? 0;
      }
    }
    slots[at + SLOT.hash] = hash;
    slots[at + SLOT.start] = start;
    this.bytesUsed = end;
    return (slots[at + SLOT.place] = ++this.size);
  }

  /** In the order of their numbers. */
  texts(): string[] {
    return this.bytes.toString('utf8', 0, this.bytesUsed).split('\0', this.size);
  }

  clear(): void {
    this.slots.fill(0);
    this.size = this.bytesUsed = 0;
  }

  private slotFor(hash: number): number {
    return Math.imul(hash, NUMBERS_PER_SLOT) & (this.slots.length - 1);
  }

  private slotAfter(at: number): number {
    return (at + NUMBERS_PER_SLOT) & (this.slots.length - 1);
  }

  private isRepeated(start: number, end: number): boolean {
    const { bytes } = this;
    let held = start;
    let added = this.bytesUsed;
    while (added < end && bytes[held++] === bytes[added]) added++;
    return added === end;
  }

  private makeRoom(length: number): void {
    if (this.bytesUsed + length > this.bytes.length) {
      this.bytes = Buffer.concat([this.bytes], (this.bytesUsed + length) * 2);
    }
    if (this.size * 2 * NUMBERS_PER_SLOT >= this.slots.length) this.addSlots();
  }

  private addSlots(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(old.length * 2));
    for (let from = 0; from < old.length; from += NUMBERS_PER_SLOT) {
      if (old[from + SLOT.place] === 0) continue;
      let at = this.slotFor(old[from + SLOT.hash] ?? 0);
      while (slots[at + SLOT.place] !== 0) at = this.slotAfter(at);
      slots.set(old.subarray(from, from + NUMBERS_PER_SLOT), at);
    }
  }
}
