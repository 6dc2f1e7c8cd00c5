const WORD_BYTES = 4;
/** A word and a row's number share one float, which holds 53 bits. */
const MOST_ROWS = 2 ** 21;

/**
 * The numbers of rows in the order of their text, given where each starts and the last one ends.
 * It sorts by four bytes at a time, as plain numbers: five times faster than with a comparison.
 * A word may reach into the next row, which only orders equal texts.
 */
export function orderRows(text: Uint8Array, starts: Uint32Array): Uint32Array<ArrayBuffer> {
  const view = new DataView(text.buffer, text.byteOffset, text.length);
  const order = new Uint32Array(starts.length - 1).map((_, row) => row);
  if (order.length > MOST_ROWS) throw new RangeError('One record yields too many sightings.');
  const keys = new Float64Array(order.length);
  const wordAt = (place: number): number => Math.floor((keys[place] ?? 0) / MOST_ROWS);

  /** Returns whether the words differ. */
  function loadWords(from: number, to: number, depth: number): boolean {
    let differ = false;
    for (let place = from; place < to; place++) {
      const row = order[place] ?? 0;
      keys[place] = view.getUint32((starts[row] ?? 0) + depth) * MOST_ROWS + row;
      differ ||= wordAt(place) !== wordAt(from);
    }
    return differ;
  }

  /** These places hold rows whose first `shared` bytes are equal. */
  function sortPlaces(from: number, to: number, shared: number): void {
    const first = order[from] ?? 0;
    const length = (starts[first + 1] ?? 0) - (starts[first] ?? 0);
    let depth = shared;
    while (depth < length && !loadWords(from, to, depth)) depth += WORD_BYTES;
    if (depth >= length) return;

    keys.subarray(from, to).sort();
    for (let place = from; place < to; place++) {
      order[place] = (keys[place] ?? 0) - wordAt(place) * MOST_ROWS;
    }
    for (let start = from, end = from; start < to; start = end) {
      const word = wordAt(start);
      while (end < to && wordAt(end) === word) end++;
      if (end - start > 1) sortPlaces(start, end, depth + WORD_BYTES);
    }
  }

  if (order.length > 1) sortPlaces(0, order.length, 0);
  return order;
}
