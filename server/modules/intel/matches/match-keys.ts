// A match has the key of its indicators, except that a URL with a path has a text key of its own.
// Such a URL is stored under its host's key, which all the other URLs of that host share.
import { type RawBuilder, sql, type SqlBool } from 'kysely';
import { placeValue, textOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { Statement } from '#server/modules/intel/indicators/statements.ts';
import { idStretches } from '#server/modules/intel/indicators/write-indicators.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { INDEXED_VALUE } from '#server/modules/intel/tables.ts';
import { LOGGED_TYPES } from '#server/modules/lookup/log-coverage.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { accusedHost } from '#server/records/innocent/innocence.ts';

type Indicator = Pick<Statement, 'key' | 'type' | 'value'> & { checkable: boolean | number };

/** The types that match whether or not they accuse a host. */
export const EVENT_TYPES = LOGGED_TYPES.filter((type) => type !== 'domain' && type !== 'ip');

export const isTextKey = (key: string): boolean => key.startsWith('t');
export const isUrlKey = (key: string): boolean => /^t[a-z]+:\/\//.test(key);
export const keyOfText = (text: string): string => `t${text}`;
export const keyOfHostIn = (url: string): string => placeValue(new URL(url).hostname).key;

/** A page on a bare address has two: the address is a weaker match where the page was not seen. */
export function matchKeysOf({ key, type, value, checkable }: Indicator): string[] {
  if (type !== 'url' || accusedHost({ type, value }) !== null) return [key];
  return checkable ? [key, keyOfText(value)] : [keyOfText(value)];
}

export const IS_MATCHABLE = sql<SqlBool>`(checkable = 1 or ${oneOf('type', EVENT_TYPES)})`;

/** The indicators that may have one of these match keys. */
export function underMatchKeys(keys: readonly string[]): RawBuilder<SqlBool> {
  const urls = keys.filter(isUrlKey).map(textOfKey);
  const stored = [...keys.filter((key) => !isUrlKey(key)), ...urls.map(keyOfHostIn)];
  const isWanted = sql`${INDEXED_VALUE} in (select value from json_each(${JSON.stringify(urls)}))`;
  return sql`${oneOf('key', stored)} and (type != 'url' or ${isWanted} or checkable = 1)`;
}

/**
 * Includes context, revoked indicators, and those of an article that another source's version
 * hides. Each may count again with no new id, and must find its evidence current.
 */
export function watchedIndicators({ db, sourceIds }: IntelView) {
  const articles = db.selectFrom('articles').select('id').where(oneOf('source', sourceIds));
  return db
    .selectFrom('indicators')
    .select(['key', 'type', 'checkable', sql<string>`iif(type = 'url', value, '')`.as('value')])
    .where(IS_MATCHABLE)
    .where(sql<SqlBool>`+article in ${articles}`);
}

export async function matchKeysAmong(
  indicators: ReturnType<typeof watchedIndicators>,
): Promise<string[]> {
  return [...new Set((await indicators.execute()).flatMap(matchKeysOf))];
}

const INDICATORS_AT_ONCE = 20_000;

/** The match keys of a range of indicators, some at a time. */
export async function* watchedKeys(
  intel: IntelView,
  after: number,
  upTo: number,
): AsyncIterable<string[]> {
  for await (const stretch of idStretches(intel.db, { after, upTo, size: INDICATORS_AT_ONCE })) {
    yield matchKeysAmong(watchedIndicators(intel).where(stretch));
  }
}
