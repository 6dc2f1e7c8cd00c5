import { dayNumber } from '#contract/time.ts';
import type { NetworkEvent } from '#server/records/event.ts';
import type { Key } from '#server/records/keys.ts';
import { type Column, packColumns } from './block-format.ts';
import { Dictionary } from './dictionary.ts';
import { COLUMNS, type Field, LIST_SEPARATOR, type PackedBlock } from './model.ts';
import { packTallies } from './tallies.ts';

/** The most events that are sorted together. The more, the fewer blocks hold one machine. */
export const RUN_EVENTS = 2 ** 18;
/** Larger blocks compress better, and make a read of one machine slower. */
const BLOCK_EVENTS = 16_384;
const FIRST_CELLS = 1024;
/** Four such steps reach a whole run. Smaller ones would leave more outgrown columns behind. */
const GROWTH = 4;
/** This much distinct text weighs as one more event, which bounds the memory of long URLs. */
const CHARACTERS_PER_EVENT = 64;

const weightOf = (events: number, characters: number): number =>
  events + Math.ceil(characters / CHARACTERS_PER_EVENT);

/** Most lists have one item, and `join` is slow even then. */
const joinList = (items: readonly string[]): string =>
  items.length > 1 ? items.join(LIST_SEPARATOR) : (items[0] ?? '');

/** The blocks of one day that were sorted together. */
export type Run = PackedBlock[];

class GrowingColumn {
  /** Small at first: full-size columns would make each small post set off a garbage collection. */
  cells = new Float64Array(FIRST_CELLS);
  readonly dictionary = new Dictionary();
  private decoded?: string[];

  /** Read them only once the run is whole. */
  get texts(): string[] {
    return (this.decoded ??= this.dictionary.texts());
  }

  set(row: number, cell: number): void {
    if (row >= this.cells.length) {
      let length = this.cells.length;
      while (row >= length) length *= GROWTH;
      const larger = new Float64Array(length);
      larger.set(this.cells);
      this.cells = larger;
    }
    this.cells[row] = cell;
  }

  /** The column of some rows, or null if it is empty in all of them. */
  of(rows: Uint32Array): Column | null {
    const cells = new Float64Array(rows.length);
    let isUsed = false;
    for (let row = 0; row < rows.length; row++) {
      const cell = (cells[row] = this.cells[rows[row] ?? 0] ?? 0);
      isUsed ||= cell !== 0;
    }
    return isUsed ? { cells, texts: this.texts } : null;
  }

  clear(size: number): void {
    this.cells.fill(0, 0, size);
    this.dictionary.clear();
    this.decoded = undefined;
  }
}

/** Collects events as columns, and packs them into blocks by day and machine. */
export class BlockBuilder {
  /** Of the blocks that are packed so far. */
  packedBytes = 0;

  private runs: Run[] = [];
  private readonly columns = new Map<Field, GrowingColumn>();
  private size = 0;
  private characters = 0;

  add(event: NetworkEvent & { importId?: number }): void {
    const { size } = this;
    // Much faster than reading the fields by a list of them.
    for (const name in event) {
      const field = name as Field;
      const value = event[field];
      if (value === null || value === undefined || value === false) continue;

      const column = this.columns.get(field) ?? (field in COLUMNS && this.column(field));
      if (!column) continue;
      if (typeof value === 'string') this.addText(column, value);
      else if (typeof value === 'object') this.addText(column, joinList(value));
      else column.set(size, Number(value) + (field === 'time' ? 0 : 1));
    }
    if (weightOf(++this.size, this.characters) >= RUN_EVENTS) this.pack();
  }

  /** Empties the builder. */
  take(): Run[] {
    this.pack();
    const { runs } = this;
    this.runs = [];
    this.packedBytes = 0;
    return runs;
  }

  private column(field: Field): GrowingColumn {
    let column = this.columns.get(field);
    if (!column) this.columns.set(field, (column = new GrowingColumn()));
    return column;
  }

  private addText(column: GrowingColumn, text: string): void {
    if (text === '') return;
    const { dictionary } = column;
    const before = dictionary.bytesUsed;
    column.set(this.size, dictionary.placeOf(text));
    this.characters += dictionary.bytesUsed - before;
  }

  /** The rows by day, then machine, then arrival. One number holds all three, for a native sort. */
  private sortedRows(): Uint32Array {
    const [times, machines] = [this.column('time').cells, this.column('machine')];
    const ranks = new Uint32Array(machines.texts.length + 1);
    machines.texts
      .toSorted()
      .forEach((key, rank) => (ranks[machines.dictionary.placeOf(key)] = rank));

    const keys = new Float64Array(this.size).map((_, row) => {
      const rank = ranks[machines.cells[row] ?? 0] ?? 0;
      return (dayNumber(times[row] ?? 0) * RUN_EVENTS + rank) * RUN_EVENTS + row;
    });
    return new Uint32Array(keys.sort()).map((lowBits) => lowBits % RUN_EVENTS);
  }

  private pack(): void {
    if (this.size === 0) return;
    const rows = this.sortedRows();
    const times = this.column('time').cells;
    const dayAt = (place: number): number => dayNumber(times[rows[place] ?? 0] ?? 0);

    for (let from = 0, to = 1; from < rows.length; to++) {
      if (to < rows.length && dayAt(to) === dayAt(from)) continue;
      this.runs.push(this.packRun(rows.subarray(from, to)));
      from = to;
    }
    for (const column of this.columns.values()) column.clear(this.size);
    this.size = this.characters = 0;
  }

  private packRun(rows: Uint32Array): Run {
    const parts = Math.ceil(rows.length / BLOCK_EVENTS);
    const size = Math.ceil(rows.length / parts);
    return Array.from({ length: parts }, (_, part) =>
      this.packBlock(rows.subarray(part * size, (part + 1) * size)),
    );
  }

  private packBlock(rows: Uint32Array): PackedBlock {
    const [times, machines] = [this.column('time').cells, this.column('machine')];
    const machineOf = (row = 0): Key => machines.texts[(machines.cells[row] ?? 0) - 1] as Key;
    const firstSeen = rows.reduce((first, row) => Math.min(first, times[row] ?? 0), Infinity);
    const lastSeen = rows.reduce((last, row) => Math.max(last, times[row] ?? 0), 0);

    const { data, digests, fields, characters } = packColumns(
      (field) => this.columns.get(field)?.of(rows) ?? null,
    );
    this.packedBytes += data.length + digests.length;
    return {
      day: dayNumber(firstSeen),
      firstSeen,
      lastSeen,
      firstMachine: machineOf(rows[0]),
      lastMachine: machineOf(rows.at(-1)),
      count: rows.length,
      weight: weightOf(rows.length, characters),
      fields,
      tallies: packTallies(machines.of(rows) as Column, this.column('way').of(rows) as Column),
      digests,
      data,
    };
  }
}

export function countEvents(runs: readonly Run[]): number {
  return runs.flat().reduce((sum, { count }) => sum + count, 0);
}
