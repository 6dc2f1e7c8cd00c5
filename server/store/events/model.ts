import type { EventWay } from '#contract/terms/events.ts';
import { CUT_QUERY, type NetworkEvent } from '#server/records/event.ts';
import type { Key, KeyRange } from '#server/records/keys.ts';

/**
 * The columns of a block. Stored blocks and their `fields` mask depend on this order, so a new
 * column goes at the end. Older blocks then read as if it were empty.
 */
export const COLUMNS = {
  time: 'delta',
  machine: 'text',
  way: 'text',
  inbound: 'flag',
  blocked: 'flag',
  importId: 'number',
  name: 'text',
  addresses: 'list',
  port: 'number',
  url: 'text',
  queryHash: 'text',
  bytesSent: 'number',
  bytesReceived: 'number',
  md5: 'text',
  sha1: 'text',
  sha256: 'text',
  certificate: 'text',
  ja3: 'text',
  ja3s: 'text',
  ja4: 'text',
  signature: 'text',
} as const satisfies Record<keyof NetworkEvent | 'importId', string>;

export type Field = keyof typeof COLUMNS;
export type TextField = {
  [Name in Field]: (typeof COLUMNS)[Name] extends 'text' | 'list' ? Name : never;
}[Field];

export const FIELDS = Object.keys(COLUMNS) as Field[];

export function fieldsOf(mask: number): Field[] {
  return FIELDS.filter((_, place) => mask & (1 << place));
}

/**
 * Forms of text that a block notes beside its fields, since having the field says too little: a
 * sensor that logs URLs may never see one of HTTPS. Their bits count down from the top of the mask.
 */
const FORMS = {
  httpsUrl: { bit: 1 << 30, field: 'url', pattern: /^https:\/\/[^/]+\/./ },
  certificateSha1: { bit: 1 << 29, field: 'certificate', pattern: /^[\da-f]{40}$/ },
  certificateSha256: { bit: 1 << 28, field: 'certificate', pattern: /^[\da-f]{64}$/ },
  cutQuery: { bit: 1 << 27, field: 'queryHash', pattern: new RegExp(`^${CUT_QUERY}$`) },
} as const;

/** Something that a log has or lacks. */
export type Content = Field | keyof typeof FORMS;

/** The bits of the forms among a column's distinct values. */
export function maskOfForms(field: Field, texts: readonly string[]): number {
  return Object.values(FORMS)
    .filter((form) => form.field === field && texts.some((text) => form.pattern.test(text)))
    .reduce((mask, { bit }) => mask | bit, 0);
}

export function contentsOf(mask: number): Content[] {
  const forms = Object.entries(FORMS).filter(([, { bit }]) => mask & bit);
  return [...fieldsOf(mask), ...forms.map(([name]) => name as Content)];
}

/** Parts the items of a `list` column. No key of an address holds it. */
export const LIST_SEPARATOR = ' ';

export interface StoredEvent extends NetworkEvent {
  source: number;
  /** 0 where no recorded import brought it. */
  importId: number;
}

/** Some events of one UTC day, for a range of machines, as compressed columns. */
export interface PackedBlock {
  /** Counted from 1970-01-01. */
  day: number;
  firstSeen: number;
  lastSeen: number;
  firstMachine: Key;
  lastMachine: Key;
  count: number;
  /** How much of a run it fills, in events. Long text counts for more. */
  weight: number;
  /** Bit n is set if any event has `FIELDS[n]`. */
  fields: number;
  /** See `tallies.ts`. */
  tallies: string;
  /** See `digests.ts`. */
  digests: Uint8Array;
  data: Uint8Array;
}

/** A row of `eventBlocks`. */
export interface BlockRow extends PackedBlock {
  source: number;
  /** The blocks of one day that were sorted together. No two of them overlap in machines. */
  run: number;
  part: number;
  /** Bounds on the events' imports. Events with no `importId` of their own have the first. */
  firstImport: number;
  lastImport: number;
}

export type Keys = readonly Key[] | KeyRange;

export type TextTests = Partial<Record<TextField, (value: string) => boolean>>;

/** Every condition that is given must hold. */
export interface EventSelection {
  /** Pass only the tenant's own sensors: sharing a source does not share its events. */
  sources: readonly number[];
  /** Both are inclusive. */
  start?: number;
  end?: number;
  /** See `WrittenEvents`. */
  runs?: readonly number[];
  machines?: Keys;
  /** `answer` also selects the queries that were logged with their addresses. */
  ways?: readonly EventWay[];
  /** Events with one of these as name or address. The sightings say which blocks to read. */
  hosts?: Keys;
  /**
   * Events that pass any of these tests. Each is called once for every distinct value in a block,
   * so a test against a `Set` of any size is cheap. Names and addresses are given as keys.
   */
  anyOf?: TextTests;
  /** All the URLs, hashes and fingerprints that `anyOf` passes, if it tests nothing else. Far faster. */
  values?: readonly string[];
  /** Events that pass all of these. An empty field passes no test. */
  allOf?: TextTests;
}

export interface EventPage {
  total: number;
  events: StoredEvent[];
}

export interface EventBucket {
  /** The bucket's start, which is a multiple of its length. */
  time: number;
  counts: Partial<Record<EventWay, number>>;
}

/** What one source's events cover on one day. */
export interface CoveredDay {
  source: number;
  day: number;
  firstSeen: number;
  lastSeen: number;
  count: number;
  /** The fields that any event of that day has. Without `sha256`, no such hash could be seen. */
  fields: Content[];
}

/** The events that one batch brought. */
export interface WrittenEvents {
  firstSeen: number;
  lastSeen: number;
  count: number;
  /** They hold exactly these events until a merge or a removal replaces them. */
  runs: number[];
}
