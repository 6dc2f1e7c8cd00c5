import type {
  ComponentRecord,
  CookieRecord,
  PairRecord,
  TrackerRecord,
} from '#contract/routes/lookup/hosts.ts';
import { toDay, toPlainTime } from '#contract/time.ts';
import { readComponent } from '#server/records/components.ts';
import { type Key, keyText, keyType } from '#server/records/keys.ts';
import type { SeenRecord } from '#server/store/sightings/model.ts';
import type { VisibleSources } from '#server/store/sources/sources.ts';

export type Serialiser<Row> = (record: SeenRecord, sources: VisibleSources) => Row;

const seen: Serialiser<Pick<PairRecord, 'firstSeen' | 'lastSeen' | 'source'>> = (
  record,
  sources,
) => ({
  firstSeen: toPlainTime(record.firstSeen),
  lastSeen: toPlainTime(record.lastSeen),
  source: sources.namesOf(record.sources),
});

function holder(key: Key): { hostname: string } | { address: string } {
  return keyType(key) === 'ip' ? { address: keyText(key) } : { hostname: keyText(key) };
}

export const toComponent: Serialiser<ComponentRecord> = (record, sources) => ({
  ...seen(record, sources),
  ...holder(record.subject),
  ...readComponent(record.value),
  port: record.attribute === '' ? null : Number(record.attribute),
});

export const toTracker: Serialiser<TrackerRecord & { entity: string }> = (record, sources) => ({
  ...seen(record, sources),
  ...holder(record.subject),
  entity: keyText(record.subject),
  attributeType: record.attribute,
  attributeValue: keyText(record.value),
});

/** Clients read `hostname` even where it is an address. */
export const toCookie: Serialiser<CookieRecord> = (record, sources) => {
  const value = keyText(record.value);
  const isByDomain = record.kind === 'cookie-domain';
  return {
    ...seen(record, sources),
    ...holder(record.subject),
    hostname: keyText(record.subject),
    cookieName: isByDomain ? record.attribute : value,
    cookieDomain: isByDomain ? value : record.attribute,
  };
};

/** The cookies of a host, unlike every other list, have dates without times. */
export const toCookieOfHost: Serialiser<CookieRecord> = (record, sources) => ({
  ...toCookie(record, sources),
  firstSeen: toDay(record.firstSeen),
  lastSeen: toDay(record.lastSeen),
});

export const toPair: Serialiser<PairRecord> = (record, sources) => ({
  ...seen(record, sources),
  cause: record.attribute,
  parent: keyText(record.subject),
  child: keyText(record.value),
});
