import { createHash } from 'node:crypto';
import type { Classification } from '#contract/terms/classification.ts';
import {
  type IndicatorType,
  strictestTlp,
  type Tlp,
  type ValueRole,
} from '#contract/terms/intel.ts';
import { lazily } from './json-pieces.ts';

export interface ListedValue {
  text: string;
  type: IndicatorType | 'cve';
  /** The list's own word for the type, where it is more exact: `cookies_name` for `other`. */
  exactType?: string;
  /** An indicator unless given. */
  role?: ValueRole;
  tags: readonly string[];
  note: string;
  createdAt: number;
  creator?: string;
  /** What an analyst said of the value itself. */
  classification?: Classification;
  /** Classification and reputation together. */
  verdict?: Classification;
  /** Only where it is stricter than the list's. */
  tlp?: Tlp | null;
}

/** What every export is written from: a project, an article or any other set of values. */
export interface ValueList {
  /** A UUID. The same list exports under the same identifiers, so that receivers can update it. */
  id: string;
  title: string;
  description: string;
  author: string;
  createdAt: number;
  /** Receivers keep the copy that was modified last. It is `createdAt` unless given. */
  modifiedAt?: number;
  tags: readonly string[];
  tlp?: Tlp | null;
  /** They can be read any number of times, and need not all be in memory. */
  values: Iterable<ListedValue> & { length: number };
  /** What analysts have cleared, in the list or not. A blocklist cuts it out of listed blocks. */
  cleared?: readonly string[];
}

const ACCEPTED_UUID = /^[\da-f]{8}-[\da-f]{4}-[1-5][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/i;

export function tlpOf(list: ValueList, value: ListedValue): Tlp | null {
  return strictestTlp([list.tlp, value.tlp]);
}

export function markingsIn(list: ValueList): Set<ListedValue['tlp']> {
  return new Set(lazily(list.values, ({ tlp }) => tlp)).add(list.tlp);
}

/** The marking of the file as a whole. */
export function overallTlp(list: ValueList): Tlp | null {
  return strictestTlp([...markingsIn(list)]);
}

/** Always the same for the same parts, and shaped as version 4, which STIX and MISP expect. */
export function stableUuid(...parts: string[]): string {
  const hex = createHash('sha256').update(JSON.stringify(parts)).digest('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

/** STIX and older MISP take versions 1 to 5 only, and Spoor's own guids for lists are version 8. */
export function uuidOfList({ id }: ValueList): string {
  return ACCEPTED_UUID.test(id) ? id : stableUuid(id);
}

export function uuidOfValue(list: ValueList, { exactType, type, text }: ListedValue): string {
  return stableUuid(list.id, exactType ?? type, text);
}
