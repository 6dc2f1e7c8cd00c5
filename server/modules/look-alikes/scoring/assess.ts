// Works out the rows of some names from what is stored now, whatever they were before.
import { sql } from 'kysely';
import { splitName } from '#contract/values/domains.ts';
import { unicodeName } from '#contract/values/names.ts';
import type { Resemblance } from '#server/lib/look-alikes/scorer.ts';
import { findInnocent } from '#server/modules/intel/standing/innocent-hosts.ts';
import { loadStates } from '#server/modules/look-alikes/states.ts';
import type { LookAlikeRow } from '#server/modules/look-alikes/tables.ts';
import { bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import { entriesFor } from '#server/records/innocent/innocence.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import { readEvidence } from './evidence.ts';
import { findBorrowed, findOurs } from './ours.ts';
import type { Scope } from './scope.ts';
import { dangerOf, isSignOfLife, type Sign, signsOf, wasEverAlive } from './signs.ts';

export interface Details extends Pick<Resemblance, 'reasons' | 'spans' | 'differing'> {
  signs: Sign[];
  /** Empty if only Spoor's own search has found it. */
  sources: number[];
}

const LIKELY_SCORE = 60;
const KEYS_A_STEP = 500;
/** The state is left to `restate`, or this could overwrite a mark that was made meanwhile. */
const ASSESSED = [
  'site',
  'hidden',
  'resembles',
  'score',
  'likely',
  'danger',
  'alive',
  'everAlive',
  'firstSeen',
  'lastSeen',
  'details',
] as const;

export const detailsOf = ({ details }: Pick<LookAlikeRow, 'details'>): Details =>
  JSON.parse(details);

async function rowsOf(scope: Scope, keys: Key[]): Promise<LookAlikeRow[]> {
  const { intel } = scope;
  const now = Date.now();
  const candidates = keys.flatMap((key) => {
    const name = keyText(key);
    const resemblance = scope.resemblanceOf(name);
    const site = resemblance && (entriesFor(name).findLast(scope.resemblanceOf) ?? name);
    return resemblance && site ? [{ key, name, site, resemblance }] : [];
  });

  const resembling = candidates.map(({ key }) => key);
  const evidenceOf = await readEvidence(intel, resembling);
  const ours = await findOurs(scope, resembling);
  const borrowed = await findBorrowed(scope, [...evidenceOf.values()]);
  const innocent = await findInnocent(intel, [...new Set(candidates.map(({ site }) => site))]);
  const stateOf = await loadStates(intel.services, intel.tenantId, candidates);

  return candidates.flatMap(({ key, name, site, resemblance }) => {
    const evidence = evidenceOf.get(name);
    if (!evidence) return [];
    const { resembles, score, reasons, spans, differing } = resemblance;
    const signs = signsOf(evidence, borrowed, now);
    const details: Details = { reasons, spans, differing, signs, sources: [...evidence.sources] };

    const innocence = innocent.get(site);
    const popular = innocence === 'tenant' ? undefined : innocence;
    const foundAt = evidence.sources.size === 0 ? evidence.question?.foundAt : null;
    return {
      tenantId: intel.tenantId,
      key,
      name,
      unicodeName: unicodeName(name),
      domain: splitName(name).primaryDomain,
      site,
      hidden: bit(ours.has(key) || popular?.isSubdomain === false),
      resembles,
      score,
      // Under a popular site it is mostly our own account there, or a query to a blocklist.
      likely: bit(score >= LIKELY_SCORE && !popular && !evidence.isGuess),
      danger: dangerOf(signs, score, now),
      alive: bit(signs.some(isSignOfLife)),
      everAlive: bit(wasEverAlive(evidence)),
      firstSeen: foundAt ?? evidence.firstSeen,
      lastSeen: foundAt ?? evidence.lastSeen,
      details: JSON.stringify(details),
      ...stateOf({ name, site }),
    };
  });
}

export async function assess(scope: Scope, keys: Iterable<Key>): Promise<void> {
  const { services, tenantId } = scope.intel;
  const assessed = Object.fromEntries(ASSESSED.map((name) => [name, sql.ref(`excluded.${name}`)]));

  for (const some of chunksOf([...keys].sort(), KEYS_A_STEP)) {
    const rows = await rowsOf(scope, some);
    const kept = new Set(rows.map(({ key }) => key));
    const gone = some.filter((key) => !kept.has(key));

    await services.workspace.transaction().execute(async (db) => {
      await db
        .deleteFrom('lookAlikes')
        .where('tenantId', '=', tenantId)
        .where(oneOf('key', gone))
        .execute();
      if (rows.length === 0) return;
      await db
        .insertInto('lookAlikes')
        .values(rows)
        .onConflict((existing) => existing.doUpdateSet(assessed))
        .execute();
    });
  }
}
