import type { ObservedEvent } from './event.ts';
import type { Fact } from './fact.ts';
import type { Key } from './keys.ts';

/** A fact seen at one time. Counts add up. A null time stands for the time of the import. */
export interface Observation extends Fact {
  time: number | null;
  count?: number;
}

/** A fact with a first and last time only. The count is a running total, so the largest wins. */
export interface ReportedSpan extends Fact {
  firstSeen: number;
  lastSeen: number;
  count?: number;
}

export interface ObservedDocument {
  kind: string;
  key: Key;
  time: number | null;
  /** Plain JSON. Leave the time of observation out, or each sighting becomes a new version. */
  body: unknown;
}

/**
 * What others publish, by type of record. A family of importers adds its types here through
 * `declare module`, and the module that stores them lists a writer for each.
 */
export interface ReferenceRecords {}

/** Where an importer or a provider puts what it reads. */
export interface Sink {
  /** When it is set, an importer may spare itself working events out. */
  readonly dropsEvents?: boolean;
  /** Also counts towards contacts. Importers send it through `importers/events.ts`. */
  event(event: ObservedEvent): void;
  sighting(observation: Observation): void;
  span(span: ReportedSpan): void;
  document(document: ObservedDocument): void;
  reference<Type extends keyof ReferenceRecords>(type: Type, record: ReferenceRecords[Type]): void;
  /** Names the earlier lines of this line's record, without which it could pass for another's. */
  continues?(start: string): void;
  /** Says why a sound entry, or a part of it, is not stored. Equal reasons are counted together. */
  skip(reason: string): void;
  /** Something to know about the file as a whole. Equal warnings are shown once. */
  warn(message: string): void;
}

/** Throw it to reject one line or entry. The rest of the file imports. */
export class Rejection extends Error {}
