// Matches the events that have just been stored.
import { readCertificates } from '#server/modules/certificates/read.ts';
import { keysAbove, prefixesIn } from '#server/modules/intel/indicators/keys.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import {
  keyOfHostIn,
  keyOfText,
  matchKeysAmong,
  watchedIndicators,
  watchedKeys,
} from '#server/modules/intel/matches/match-keys.ts';
import { FINGERPRINT_FIELDS } from '#server/modules/lookup/event-values.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WrittenEvents } from '#server/store/events/model.ts';
import {
  EventMatcher,
  EVIDENCE_FIELDS,
  type EvidenceEvent,
  isLookup,
  scanInPasses,
} from './event-evidence.ts';
import type { Tallies } from './evidence.ts';

export type ArrivedEvents = WrittenEvents & { source: number };

/** Up to this many events are read into memory, and their values are looked up in the indicators. */
const FEW_EVENTS = 20_000;

/** Null if there are too many, or if a merge has since mixed them with older events. */
async function readFew(
  intel: IntelView,
  batches: ArrivedEvents[],
): Promise<EvidenceEvent[] | null> {
  const count = batches.reduce((sum, batch) => sum + batch.count, 0);
  if (count > FEW_EVENTS) return null;

  const events: EvidenceEvent[][] = [];
  for (const { source, firstSeen, lastSeen, runs } of batches) {
    const selection = { sources: [source], start: firstSeen, end: lastSeen, runs };
    for await (const some of intel.services.sightings.events.scan(selection, EVIDENCE_FIELDS)) {
      events.push(some);
    }
  }
  const all = events.flat();
  return all.length === count ? all : null;
}

/** The keys under which an indicator of anything in these events would be stored. */
async function storedKeysOf(intel: IntelView, events: EvidenceEvent[]): Promise<string[]> {
  const distinct = (
    pick: (event: EvidenceEvent) => string | readonly string[] | null,
  ): string[] => [...new Set(events.flatMap((event) => pick(event) ?? []))];
  const view = { sightings: intel.services.sightings, sources: intel.sourceIds };
  const presented = distinct(({ certificate }) => certificate);
  const certificates = presented.length > 0 ? await readCertificates(view, presented) : [];
  const hashes = [
    ...FINGERPRINT_FIELDS.flatMap((field) => distinct((event) => event[field])),
    ...[...certificates.values()].flatMap(({ ids }) => ids),
  ];

  const answers = distinct((event) => (isLookup(event) ? event.addresses : null));
  const prefixes = await prefixesIn(intel.db, 'indicators');
  return [
    ...hashes.map(keyOfText),
    ...distinct(({ url }) => (url && URL.canParse(url) ? keyOfHostIn(url) : null)),
    ...answers.flatMap((address) => [address, ...keysAbove(address, prefixes)]),
  ];
}

/** Each source's periods, joined where they overlap, so that no block is read once for each batch. */
function windowsOf(batches: readonly ArrivedEvents[]) {
  const windows: { sources: number[]; start: number; end: number }[] = [];
  const sorted = batches.toSorted((a, b) => a.source - b.source || a.firstSeen - b.firstSeen);
  for (const { source, firstSeen, lastSeen } of sorted) {
    const last = windows.at(-1);
    if (last?.sources[0] === source && firstSeen <= last.end) {
      last.end = Math.max(last.end, lastSeen);
    } else windows.push({ sources: [source], start: firstSeen, end: lastSeen });
  }
  return windows;
}

/** A small post asks for its own values. A large import is searched for all that is watched. */
export async function tallyArrivedEvents(
  intel: IntelView,
  batches: ArrivedEvents[],
  lastIndicator: number,
  tallies: Tallies,
): Promise<void> {
  const events = await readFew(intel, batches);
  if (!events) {
    return scanInPasses(intel, watchedKeys(intel, 0, lastIndicator), tallies, windowsOf(batches));
  }
  if (events.length === 0) return;
  const named = watchedIndicators(intel).where(oneOf('key', await storedKeysOf(intel, events)));
  const matcher = await EventMatcher.of(intel, await matchKeysAmong(named));
  matcher.add(events, tallies);
}
