import type { Peers } from '#server/importers/events.ts';
import { asNumber } from '#server/lib/json.ts';
import type { Sink } from '#server/records/sink.ts';

/** One row of a log, TSV or JSON alike. Fields go by Zeek's own names, such as `id.orig_h`. */
export interface ZeekRow {
  /** Null when the field is absent, unset or empty. Escapes are undone. */
  text(field: string): string | null;
  /** The items of a set or a vector. */
  list(field: string): string[];
  /** `ts`, or a rejection. */
  time(): number;
}

/** One type of log. List it in `logs.ts`. */
export interface ZeekLog {
  /** As in `#path` and `_path`. */
  path: string;
  /** For logs with no path or a renamed one. JSON rows leave their unset fields out. */
  recognises(has: (field: string) => boolean): boolean;
  /** Returns the reader of one file's rows. */
  open(sink: Sink): (row: ZeekRow) => void;
}

export function readFlag(row: ZeekRow, field: string): boolean | null {
  const text = row.text(field);
  return text === null ? null : text === 'T' || text === 'true';
}

export function readNumber(row: ZeekRow, field: string): number | null {
  return asNumber(row.text(field));
}

export function readPeers(row: ZeekRow): Peers {
  return { client: row.text('id.orig_h'), server: row.text('id.resp_h') };
}
