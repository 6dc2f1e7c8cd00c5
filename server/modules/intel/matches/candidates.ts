import { sql, type SqlBool } from 'kysely';
import { prefixesIn, rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import { forEachKeyOf, PLACES, type Reach, Tally } from './evidence.ts';
import { ownSensors } from './sensors.ts';

// Finds the keys that both intelligence and own sensors hold, whichever side came first.

const INDICATORS_AT_ONCE = 20_000;
/** Up to this many indicators, their keys fit in memory. */
const FEW_INDICATORS = 50_000;

/**
 * Includes context, revoked indicators, and those of an article that another source's version
 * hides. Each may count again with no new id, and must find its evidence current.
 */
export function watchedIndicators({ db, sourceIds }: IntelView) {
  const articles = db.selectFrom('articles').select('id').where(oneOf('source', sourceIds));
  return db
    .selectFrom('indicators')
    .select('key')
    .where('checkable', '=', 1)
    .where(sql<SqlBool>`+article in ${articles}`);
}

/** Gives each key a row, to be reviewed. */
export async function noteCandidates(
  { services, tenantId }: IntelView,
  keys: readonly string[],
): Promise<void> {
  for (const chunk of chunksOf(keys, 5000)) {
    const rows = chunk.map((key) => ({ tenantId, key, foundAt: Date.now() }));
    await services.workspace.insertInto('matches').values(rows).orIgnore().execute();
  }
}

/** Looks through the sensors' history for a range of indicators. Returns whether any was there. */
export async function matchIndicators(
  intel: IntelView,
  after: number,
  upTo: number,
): Promise<boolean> {
  let isAnySeen = false;
  const sources = ownSensors(intel).ids;
  for (let from = after; from < upTo && sources.length > 0; from += INDICATORS_AT_ONCE) {
    const rows = await watchedIndicators(intel)
      .where('id', '>', from)
      .where('id', '<=', from + INDICATORS_AT_ONCE)
      .execute();
    const keys = [...new Set(rows.map(({ key }) => key))].sort();
    const ranges = keys.map(rangeOfKey);
    for (const place of PLACES) {
      const occupied = await intel.services.sightings.occupied({ ...place, sources }, ranges);
      await noteCandidates(
        intel,
        occupied.flatMap((index) => keys[index] ?? []),
      );
      isAnySeen ||= occupied.length > 0;
    }
  }
  return isAnySeen;
}

/** The sightings of one tenant that arrived in one run and that an indicator watches for. */
export class Arrivals {
  /** By the indicator's key. Which reach applies is known only once its statements are read. */
  readonly tallies = new Map<string, Record<Reach, Tally>>();
  private keysAsked = 0;
  private everyKey: Set<string> | undefined;

  constructor(
    private readonly intel: IntelView,
    private readonly lastIndicator: number,
  ) {}

  async add(sightings: ChangeSet['facts']): Promise<void> {
    const prefixes = await prefixesIn(this.intel.db, 'indicators');
    const watched = await this.watchedAmong(sightings, prefixes);
    if (watched.size === 0) return;
    for (const sighting of sightings) {
      forEachKeyOf(sighting, prefixes, (key, side) => {
        if (!watched.has(key)) return;
        const tally = this.tallies.get(key) ?? {
          exact: new Tally('exact'),
          wide: new Tally('wide'),
        };
        this.tallies.set(key, tally);
        tally.wide.add(sighting, side);
        if (key === sighting[side]) tally.exact.add(sighting, side);
      });
    }
  }

  /** A small post asks for its own keys. A large import soon gains by reading all keys once. */
  private async watchedAmong(
    sightings: ChangeSet['facts'],
    prefixes: number[],
  ): Promise<Set<string>> {
    if (this.everyKey) return this.everyKey;
    const keys = new Set<string>();
    for (const sighting of sightings) forEachKeyOf(sighting, prefixes, (key) => keys.add(key));
    this.keysAsked += keys.size;

    const all = watchedIndicators(this.intel);
    const readsAll = this.lastIndicator <= Math.min(FEW_INDICATORS, this.keysAsked);
    const rows = await (readsAll ? all : all.where(oneOf('key', [...keys]))).execute();
    const watched = new Set(rows.map(({ key }) => key));
    if (readsAll) this.everyKey = watched;
    return watched;
  }
}
