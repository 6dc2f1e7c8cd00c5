import { unpackCells, unpackTexts } from './block-format.ts';
import {
  type BlockRow,
  COLUMNS,
  type Field,
  fieldsOf,
  LIST_SEPARATOR,
  type StoredEvent,
} from './model.ts';

/** For cells that are read once, which is cheaper than fresh memory for each column. */
let scratch = new Float64Array();

/** A stored block, whose columns are unpacked as they are asked for. */
export class Block {
  private readonly unpackedCells = new Map<Field, Float64Array>();
  private readonly unpackedTexts = new Map<Field, string[]>();

  /** Blocks that are read one after another may share their `memory`, which saves collecting it. */
  constructor(
    readonly row: BlockRow,
    private readonly memory = new Map<Field, Float64Array>(),
  ) {}

  /** See `Column` for what a cell means. */
  cells(field: Field): Float64Array {
    const cells =
      this.unpackedCells.get(field) ?? unpackCells(this.row.data, field, this.roomFor(field));
    this.unpackedCells.set(field, cells);
    return cells;
  }

  texts(field: Field): string[] {
    const texts = this.unpackedTexts.get(field) ?? unpackTexts(this.row.data, field);
    this.unpackedTexts.set(field, texts);
    return texts;
  }

  /** All rows, or those that pass a test. */
  allRows(test?: (row: number) => boolean): number[] {
    const rows: number[] = [];
    for (let row = 0; row < this.row.count; row++) if (!test || test(row)) rows.push(row);
    return rows;
  }

  /** The events in some rows. Asking for fewer fields is faster; the others then mean nothing. */
  events(rows: readonly number[], wanted?: readonly Field[]): StoredEvent[] {
    const events = rows.map(() => emptyEvent(this.row));
    const reach = rows.reduce((last, row) => Math.max(last, row), -1) + 1;
    if (scratch.length < reach) scratch = new Float64Array(this.row.count);

    for (const field of fieldsOf(this.row.fields)) {
      if (wanted && !wanted.includes(field)) continue;
      const cells =
        this.unpackedCells.get(field) ??
        unpackCells(this.row.data, field, scratch.subarray(0, reach));
      const valueOf = this.valueReader(field);
      events.forEach((event: Partial<Record<Field, unknown>>, place) => {
        const cell = cells[rows[place] ?? 0];
        if (cell) event[field] = valueOf(cell);
      });
    }
    return events;
  }

  private roomFor(field: Field): Float64Array {
    const { count } = this.row;
    const held = this.memory.get(field);
    if (held && held.length >= count) return held.subarray(0, count);
    const room = new Float64Array(count);
    this.memory.set(field, room);
    return room;
  }

  private valueReader(field: Field): (cell: number) => unknown {
    const type = COLUMNS[field];
    if (type === 'delta') return (cell) => cell;
    if (type === 'number') return (cell) => cell - 1;
    if (type === 'flag') return () => true;

    // The texts stay packed if none of the rows has one.
    if (type === 'text') return (cell) => this.texts(field)[cell - 1];
    return (cell) => this.texts(field)[cell - 1]?.split(LIST_SEPARATOR);
  }
}

function emptyEvent({ source, firstImport, firstSeen, firstMachine }: BlockRow): StoredEvent {
  return {
    source,
    importId: firstImport,
    time: firstSeen,
    machine: firstMachine,
    way: 'query',
    inbound: false,
    name: null,
    addresses: [],
    port: null,
    url: null,
    queryHash: null,
    bytesSent: null,
    bytesReceived: null,
    md5: null,
    sha1: null,
    sha256: null,
    certificate: null,
    ja3: null,
    ja3s: null,
    ja4: null,
    signature: null,
    blocked: false,
  };
}
