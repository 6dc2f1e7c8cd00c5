// Finds a page of a collection's objects. A stay's position is its date added and its cursor.
import { positionIn, type Stay } from '#server/exports/stay.ts';
import { STRICT_AMBER, toListedIndicator } from '#server/exports/stix.ts';
import type { List } from '#server/modules/lists/lists.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import { readStays, staysOf } from './stays.ts';

const USUAL_PAGE = 1000;
const LARGEST_PAGE = 2000;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/i;
/** Only the latest version of an object is kept, so these all select it. */
const ANY_VERSION = ['first', 'last', 'all'];

export type Query = Record<string, string | string[] | undefined>;

/** A list that is null is no filter. */
export interface Filter {
  after: number;
  limit: number;
  ids: string[] | null;
  types: string[] | null;
  versions: number[] | null;
  specVersions: string[] | null;
}

export interface Added {
  object: { id: string };
  addedAt: number;
  version: number;
}

export interface Page {
  items: Added[];
  more: boolean;
}

function readTimestamp(text: string, name: string): number {
  // A plus that was not escaped arrives as a space.
  const written = text.replace(' ', '+');
  const time = TIMESTAMP.test(written) ? Date.parse(written) : NaN;
  if (Number.isNaN(time)) throw invalid(`${name} must be a time such as 2026-01-31T12:00:00Z.`);
  return time;
}

export function readFilter(query: Query): Filter {
  function one(name: string): string | undefined {
    const given = query[name];
    if (Array.isArray(given)) throw invalid(`Give ${name} only once.`);
    return given || undefined;
  }
  const match = (field: string): string[] | null => one(`match[${field}]`)?.split(',') ?? null;

  const [limit = String(USUAL_PAGE), next = '0'] = [one('limit'), one('next')];
  if (!/^0*[1-9]\d*$/.test(limit)) throw invalid('limit must be a whole number above zero.');
  if (!/^\d{1,15}$/.test(next)) throw invalid('next must be the value that an earlier page gave.');

  const addedAfter = one('added_after');
  const versions = match('version') ?? ANY_VERSION;
  return {
    after: Math.max(Number(next), addedAfter ? readTimestamp(addedAfter, 'added_after') : 0),
    limit: Math.min(Number(limit), LARGEST_PAGE),
    ids: match('id'),
    types: match('type'),
    versions: versions.some((version) => ANY_VERSION.includes(version))
      ? null
      : versions.map((version) => readTimestamp(version, 'match[version]')),
    specVersions: match('spec_version'),
  };
}

const admits = <Item>(wanted: Item[] | null, item: Item): boolean => wanted?.includes(item) ?? true;

async function readIndicators(db: WorkspaceDb, list: List, filter: Filter): Promise<Stay[]> {
  const { after, limit, ids, versions } = filter;
  const all = staysOf(db, list);
  const query = versions ? all.where(oneOf('position', versions)) : all;
  if (!ids) {
    return readStays(
      list,
      query
        .where('position', '>', after)
        .orderBy('position')
        .limit(limit + 1),
    );
  }

  const starts = ids.flatMap((id) => {
    const [type, uuid = ''] = id.split('--');
    return (type === 'indicator' && positionIn(list.guid, 'stay', uuid)) || [];
  });
  // Only a range in this order makes SQLite use the index of stays, and not read the whole history.
  const found = await Promise.all(
    [...new Set(starts)].map(async (start) => {
      const next = query.where('enteredAt', '>=', start).orderBy('enteredAt').limit(1);
      return (await readStays(list, next)).filter(({ enteredAt }) => enteredAt === start);
    }),
  );
  return found
    .flat()
    .filter(({ position }) => position > after)
    .sort((a, b) => a.position - b.position);
}

export async function readPage(db: WorkspaceDb, list: List, filter: Filter): Promise<Page> {
  const { limit, ids, types, versions } = filter;
  if (!admits(filter.specVersions, '2.1')) return { items: [], more: false };

  const stays = admits(types, 'indicator') ? await readIndicators(db, list, filter) : [];
  const items = stays.map((stay): Added => ({
    object: toListedIndicator(stay),
    addedAt: stay.position,
    version: stay.position,
  }));

  // The marking's definition leads each page that uses it, since readers store a page at a time.
  const version = Date.parse(STRICT_AMBER.created);
  const isAdmitted =
    admits(ids, STRICT_AMBER.id) && admits(types, STRICT_AMBER.type) && admits(versions, version);
  const [first] = items;
  if (isAdmitted && first) {
    const isUsed = stays.slice(0, limit).some(({ tlp }) => tlp === 'amber+strict');
    if (isUsed && limit > 1) items.unshift({ ...first, object: STRICT_AMBER, version });
  } else if (isAdmitted && (ids ?? types) && mayUseStrictAmber(list)) {
    const addedAt = list.createdAt;
    if (addedAt > filter.after) items.push({ object: STRICT_AMBER, addedAt, version });
  }
  return { items: items.slice(0, limit), more: items.length > limit };
}

function mayUseStrictAmber({ rule }: List): boolean {
  return rule.maxTlp === 'amber+strict' || rule.maxTlp === 'red';
}
