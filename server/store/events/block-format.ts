// A block's data is two sections for each column: its numbers, and for text its distinct values.
// Each section is deflated by itself, behind its length, so a read inflates only what it needs.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { hasDigests, packDigests } from './digests.ts';
import { COLUMNS, type Field, FIELDS, maskOfForms } from './model.ts';
import { packNumbers, unpackNumbers } from './varints.ts';

/**
 * A value for each event. In a text column, a cell is 1 more than its place in `texts`; a number
 * or a flag is 1 more than itself, and a time is itself. 0 is null or false.
 */
export interface Column {
  cells: Float64Array;
  texts: readonly string[];
}

const LENGTH_BYTES = 4;
const DEFLATE = { level: 3 };
/** Events hold no NUL. */
const TEXT_SEPARATOR = '\0';
/** Stands for a text's first use, so that a column of unique values needs no numbers. */
const NEXT_TEXT = 1;
const NOTHING = new Uint8Array();

const isText = (field: Field): boolean => COLUMNS[field] === 'text' || COLUMNS[field] === 'list';

/** A block's own dictionary, in the order of first use. Changes `cells` to refer to it. */
function narrowTexts({ cells, texts }: Column): string[] {
  const used: string[] = [];
  const places = new Uint32Array(texts.length + 1);
  cells.forEach((cell, row) => {
    if (cell === 0) return;
    const place = places[cell] ?? 0;
    if (place === 0) places[cell] = used.push(texts[cell - 1] ?? '');
    cells[row] = NEXT_TEXT + place;
  });
  return used;
}

/** Steps forward become even numbers and steps back odd ones, so that both are short. */
function toSteps(cells: Float64Array): void {
  for (let row = cells.length - 1; row >= 0; row--) {
    const step = (cells[row] ?? 0) - (cells[row - 1] ?? 0);
    cells[row] = step < 0 ? -step * 2 - 1 : step * 2;
  }
}

function toSection(content: Uint8Array | string): Uint8Array[] {
  const packed = content.length > 0 ? deflateRawSync(content, DEFLATE) : NOTHING;
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32LE(packed.length);
  return [length, packed];
}

/** `columnOf` gives null for a field that no event has. The cells that it gives are overwritten. */
export function packColumns(columnOf: (field: Field) => Column | null): {
  data: Uint8Array;
  digests: Uint8Array;
  fields: number;
  characters: number;
} {
  const pieces: Uint8Array[] = [];
  const digested: string[][] = [];
  let [fields, characters] = [0, 0];
  FIELDS.forEach((field, place) => {
    const column = columnOf(field);
    if (column && COLUMNS[field] === 'delta') toSteps(column.cells);
    const distinct = column && isText(field) ? narrowTexts(column) : [];
    const texts = distinct.join(TEXT_SEPARATOR);
    pieces.push(...toSection(column ? packNumbers(column.cells) : NOTHING), ...toSection(texts));

    if (column) fields |= (1 << place) | maskOfForms(field, distinct);
    if (hasDigests(field)) digested.push(distinct);
    characters += texts.length;
  });
  // A copy of its own, since a small `Buffer` would take its whole pool to another thread.
  const data = new Uint8Array(Buffer.concat(pieces));
  return { data, digests: packDigests(digested.flat()), fields, characters };
}

function inflateSection(data: Uint8Array, wanted: number): Buffer {
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  for (let at = 0, section = 0; at < data.length; section++) {
    const start = at + LENGTH_BYTES;
    at = start + view.getUint32(at, true);
    if (section === wanted && at > start) return inflateRawSync(data.subarray(start, at));
  }
  return Buffer.alloc(0);
}

export function unpackTexts(data: Uint8Array, field: Field): string[] {
  const texts = inflateSection(data, FIELDS.indexOf(field) * 2 + 1).toString();
  return texts ? texts.split(TEXT_SEPARATOR) : [];
}

function fromSteps(cells: Float64Array): void {
  for (let row = 0, time = 0; row < cells.length; row++) {
    const step = cells[row] ?? 0;
    cells[row] = time += step & 1 ? -(step + 1) / 2 : step / 2;
  }
}

function numberTexts(cells: Float64Array): void {
  for (let row = 0, used = 0; row < cells.length; row++) {
    // Whether a text is new cannot be foreseen, which makes a branch slow.
    const cell = (cells[row] ?? 0) | 0;
    const isNext = Number(cell === NEXT_TEXT);
    used += isNext;
    cells[row] = isNext * used + cell - Number(cell > 0);
  }
}

/** Fills `cells` with those of a column's first rows. */
export function unpackCells(data: Uint8Array, field: Field, cells: Float64Array): Float64Array {
  unpackNumbers(inflateSection(data, FIELDS.indexOf(field) * 2), cells);
  if (COLUMNS[field] === 'delta') fromSteps(cells);
  else if (isText(field)) numberTexts(cells);
  return cells;
}
