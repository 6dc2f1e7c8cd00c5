import type { SourceKind, Vantage } from '#contract/terms/sources.ts';
import { conflict } from '#server/platform/errors.ts';
import type { Source } from './sources.ts';

const DESCRIPTIONS: Record<SourceKind, string> = {
  sensor: 'a sensor’s logs',
  scan: 'scans',
  provider: 'a provider’s data',
  feed: 'a feed’s data',
};

/**
 * What each kind of source cannot take. Only a sensor's source keeps contacts and is matched, and
 * all that it holds counts as seen on our network. A sensor key may post scans as well as logs.
 */
const REFUSED: Record<SourceKind, readonly SourceKind[]> = {
  sensor: ['provider', 'feed'],
  scan: ['sensor', 'feed'],
  provider: ['sensor'],
  feed: ['sensor'],
};

/** Refuses data that would mean something else in this source. */
export function requireKind(source: Source, kind: SourceKind): void {
  if (!REFUSED[source.kind].includes(kind)) return;
  throw conflict(
    `The source ${source.name} holds ${DESCRIPTIONS[source.kind]}, so it cannot take ${DESCRIPTIONS[kind]}. Use another name.`,
  );
}

/** A vantage belongs to a whole source, so one import cannot ask for another. */
export function requireVantage(source: Source, vantage: Vantage | undefined): void {
  if (!vantage || vantage === source.vantage) return;
  throw conflict(
    `The source ${source.name} observes from ${source.vantage}, not ${vantage}. Name another source, or have an admin change this one on the Data page.`,
  );
}
