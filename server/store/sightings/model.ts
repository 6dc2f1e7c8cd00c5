import type { Batched } from '#server/platform/batches.ts';
import type { Fact, Kind } from '#server/records/fact.ts';
import type { Key, KeyRange } from '#server/records/keys.ts';
import type { WrittenEvents } from '#server/store/events/model.ts';

export type Side = 'subject' | 'value';

/** A fact as one source saw it in one month, or over one reported span. */
export interface Row extends Fact {
  source: number;
  /** Months since year 0, or `SPAN` when only the first and last time are known. */
  month: number;
  firstSeen: number;
  lastSeen: number;
  count: number;
  /** Bit n is set if it was seen on day n + 1 of the month. */
  days: number;
  /** For a row found behind a CNAME, the name under which it is stored. */
  via?: Key;
}

export const SPAN = 0;

/** All of a row that changes as it is seen again. */
export type State = Pick<Row, 'firstSeen' | 'lastSeen' | 'count' | 'days'>;

/** What one batch saw of a row on one day, or of a span. */
export type Part = Omit<State, 'days'>;

/** A row as a batch brings it. */
export interface ArrivingRow extends Row {
  /** Null if it was seen on one day only, and so is its own one part. */
  parts: Part[] | null;
  /** The engine sets it to what the store held, as it merges the row. */
  before: State | null;
}

/** A fact merged over months and sources. */
export interface SeenRecord extends Fact {
  sources: number[];
  firstSeen: number;
  lastSeen: number;
  count: number;
  /** The name that holds it, if it is known only through a CNAME. */
  via?: Key;
}

/** What does not fit a fact. Equal bodies under one key are stored once; others are its history. */
export interface StoredDocument<Body = unknown> {
  kind: string;
  key: Key;
  source: number;
  firstSeen: number;
  lastSeen: number;
  body: Body;
}

/** The rows of some sources that have one of these keys, or a key in this range, on one side. */
export interface Selection {
  sources: readonly number[];
  kinds: readonly Kind[];
  /** `either` finds the keys on both sides, and turns each row so that the key is its subject. */
  side: Side | 'either';
  keys: readonly Key[] | KeyRange;
  attributes?: readonly string[];
  exceptAttributes?: readonly string[];
  /** Only rows whose subject is a name, or only those whose subject is an address. */
  subjects?: 'domain' | 'ip';
  /** Give an alias the addresses of its CNAME's target, and an address the aliases of its names. */
  followCnames?: boolean;
}

export interface Filters {
  /** Keep records seen within these times. Their first and last seen stay those of all time. */
  start?: number;
  end?: number;
  /** Keep records that contain this text, in any case: on the other side, or on either for a range. */
  contains?: string;
  /** Keep records that have one of these on the other side. */
  others?: readonly Key[];
}

export interface Listing extends Filters {
  /** Merge all the records of each subject, or of each value, into one. */
  distinct?: Side;
  sort?: 'lastSeen' | 'firstSeen' | 'count' | 'attribute' | Side;
  order?: 'asc' | 'desc';
  page?: number;
  /** Without it, every record. */
  size?: number;
}

export interface RecordTotals {
  total: number;
  firstSeen: number | null;
  lastSeen: number | null;
}

export interface RecordPage extends RecordTotals {
  records: SeenRecord[];
}

export interface RecordStream extends RecordTotals {
  records: Batched<SeenRecord>;
}

/** Days are counted from 1970-01-01. */
export interface Activity {
  total: number;
  firstSeen: number | null;
  lastSeen: number | null;
  byAttribute: Record<string, number>;
  /** A day, and how many records were really observed on it. */
  days: [day: number, records: number][];
  /** Periods for which a source gave only a first and a last day. */
  spans: [from: number, to: number][];
}

/** A fact, and the period in which one batch saw it within one month. */
export type DatedFact = Fact & { firstSeen: number; lastSeen: number };

/** What one batch brought, for those who keep derived data current. */
export interface ChangeSet {
  id: number;
  source: number;
  /** Facts that the source did not hold before. */
  facts: DatedFact[];
  /** The rest of the batch: facts that the source already held, and a new fact's other months. */
  seenAgain: DatedFact[];
  /** Visits each name on either side of all those facts, for far less than unpacking them. */
  eachName(visit: (key: Key, isOfNewFact: boolean) => void): void;
  /** Every document in the batch, whether it is new or was seen again. */
  documents: { kind: string; key: Key }[];
  events: WrittenEvents | null;
  /** The batch held reference records of these types. */
  references: string[];
  /** Data of the source was deleted, or who may read it has changed. */
  revised: boolean;
  /** See `Deletion`. */
  onlyContacts?: boolean;
}

/** A source has lost data, and what was derived from it has yet to follow. */
export interface Deletion {
  source: number;
  /** All that was deleted was about our own machines: contacts, leases and events. */
  onlyContacts: boolean;
  /** How many writes took it away. If more follow, another deletion stays due. */
  writes: number;
}

export function otherSide(side: Selection['side']): Side {
  return side === 'value' ? 'subject' : 'value';
}

/** A stored row, without the fact that it is of. */
export type HeldRow = State & Pick<Row, 'source' | 'month'>;
