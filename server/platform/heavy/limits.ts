// What one request may do on the main thread, where everyone else waits for it.
import type { JsonObject } from '#server/lib/json.ts';
import type { Services } from '#server/platform/services.ts';
import type { DocumentSelection } from '#server/store/sightings/documents.ts';
import { listRows } from '#server/store/sightings/records.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';

/** Each takes some tens of milliseconds. */
export const MOST = {
  /** Rows that each need a few queries of their own. */
  queries: 200,
  /** Records that are built one by one, as for a reply. */
  records: 2000,
  /** Items of a bulk call, and keys whose documents are read. */
  items: 1000,
  /** Rows that SQLite sorts or groups. */
  sorted: 10_000,
  /** Entries of an index that SQLite passes over. */
  scanned: 200_000,
};

export type Work = keyof typeof MOST;

/** Ends a handler on the main thread, so that it starts again in another. */
export class TooHeavy extends Error {}

/** A large page or a large bulk call, which shows before its handler starts. */
export function looksHeavy(input: JsonObject): boolean {
  if (Number(input.size) > MOST.records) return true;
  return Object.values(input).some((field) => Array.isArray(field) && field.length > MOST.items);
}

function limitStore(store: SightingsStore): SightingsStore {
  return {
    ...store,
    async list(selection, listing = {}) {
      if ((listing.size ?? Infinity) <= MOST.records) return store.list(selection, listing);
      const rows = await store.fewRows(selection);
      if (!rows) throw new TooHeavy();
      return listRows(rows, selection, listing);
    },
    async documents<Body>(selection: DocumentSelection) {
      const { keys, limit } = selection;
      if (!('from' in keys) && keys.length > MOST.items) throw new TooHeavy();
      if (limit !== undefined) return store.documents<Body>(selection);
      const documents = await store.documents<Body>({ ...selection, limit: MOST.records + 1 });
      if (documents.length > MOST.records) throw new TooHeavy();
      return documents;
    },
  };
}

/** The same services, throwing `TooHeavy` in place of heavy work. Only for handlers that read. */
export function limitServices(services: Services): Services {
  return {
    ...services,
    original: services,
    sightings: limitStore(services.sightings),
    async weigh(work, count) {
      if ((await count(MOST[work] + 1)) > MOST[work]) throw new TooHeavy();
    },
  };
}
