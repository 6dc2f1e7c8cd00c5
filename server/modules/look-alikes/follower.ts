import { isDeepStrictEqual } from 'node:util';
import { DAY_MS } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import { readName } from '#contract/values/names.ts';
import { lastIndicatorId } from '#server/modules/intel/indicators/write-indicators.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { latestRevision, ownNamesSince } from '#server/modules/inventory/asset-facts.ts';
import { classifiedSince, lastClassifiedAt } from '#server/modules/lookup/judgements.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { readCursor } from '#server/platform/jobs/cursors.ts';
import { contactOf } from '#server/platform/outbound/contact.ts';
import type { Services } from '#server/platform/services.ts';
import { nameKey } from '#server/records/keys.ts';
import type { Follower } from '#server/store/followers.ts';
import { updateNotices } from './notices.ts';
import {
  Arrivals,
  candidatesInHistory,
  candidatesInLists,
  storedKeys,
} from './scoring/arrivals.ts';
import { assess, detailsOf } from './scoring/assess.ts';
import { openScope } from './scoring/scope.ts';
import { RECENT_MS } from './scoring/signs.ts';
import { askRegistries, planSearches, rereadNewDomains } from './searches/plan.ts';
import { restate } from './states.ts';
import type { LookAlikeRow } from './tables.ts';
import { watchedNames } from './watched.ts';

const NAME = 'look-alikes';
const DERIVED = ['lookAlikes', 'lookAlikeNotices', 'lookAlikeQuestions', 'lookAlikeBases'] as const;

function storedBasis(db: WorkspaceDb, tenantId: number) {
  return db
    .selectFrom('lookAlikeBases')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .executeTakeFirst();
}

function unreadAnswers(db: WorkspaceDb, tenantId: number) {
  return db
    .selectFrom('lookAlikeQuestions')
    .select(['subject', 'askedAt'])
    .where('tenantId', '=', tenantId)
    .where((where) => where('unread', '=', where.lit(1)))
    .execute();
}

function domainsOf(values: readonly string[]): string[] {
  const names = values.flatMap((value) => readName(value) ?? []);
  return [...new Set(names.map((name) => splitName(name).primaryDomain))];
}

async function followTenant(arrivals: Arrivals): Promise<void> {
  const { scope } = arrivals;
  const { services, tenantId } = scope.intel;
  const db = services.workspace;
  const now = Date.now();

  const before = await storedBasis(db, tenantId);
  const basis = {
    tenantId,
    watched: JSON.stringify(scope.watched),
    level: (await contactOf(services, tenantId)).level,
    lastIndicator: await lastIndicatorId(services.reference),
    assetRevision: await latestRevision(db),
    classifiedAt: await lastClassifiedAt(services, tenantId),
    refreshedAt: before?.refreshedAt ?? 0,
  };
  const isRewatched = basis.watched !== before?.watched;
  // Time alone makes a sign old, and searches are planned afresh once a day.
  const isRefresh =
    isRewatched || basis.level !== before?.level || now - basis.refreshedAt > DAY_MS;
  if (isRefresh) basis.refreshedAt = now;

  const answers = await unreadAnswers(db, tenantId);
  const arrived = new Set([
    ...arrivals.keys,
    ...answers.flatMap(({ subject }) => nameKey(subject) ?? []),
    ...(before ? await candidatesInLists(scope, before.lastIndicator, basis.lastIndicator) : []),
  ]);
  const touchesAll = !before || isRefresh || arrivals.touchesAll;
  const ownNames = touchesAll ? [] : await ownNamesSince(db, tenantId, before.assetRevision);
  // Revisions count the assets of all tenants, and only its own should cost a write.
  if (!touchesAll && ownNames.length === 0) basis.assetRevision = before.assetRevision;
  const domains = touchesAll ? null : domainsOf([...arrivals.domains, ...ownNames]);
  const keys = new Set([
    ...arrived,
    ...(await storedKeys(scope, domains)),
    ...(isRewatched || arrivals.revealsSightings ? await candidatesInHistory(scope) : []),
    ...(isRewatched || arrivals.revealsIndicators
      ? await candidatesInLists(scope, 0, basis.lastIndicator)
      : []),
  ]);

  await assess(scope, keys);
  if (before && before.classifiedAt !== basis.classifiedAt) {
    const classified = await classifiedSince(services, tenantId, before.classifiedAt);
    await restate(services, tenantId, domainsOf(classified));
  }

  const isOldNews = (row: LookAlikeRow): boolean =>
    !arrived.has(row.key) &&
    now - row.lastSeen > RECENT_MS &&
    !detailsOf(row).signs.some(({ sign }) => sign === 'reached');
  const hasNews = keys.size > 0 && (await updateNotices(db, tenantId, isOldNews));

  if (hasNews || isRefresh) {
    await planSearches(scope);
    await askRegistries(services, tenantId);
  }
  if (isRewatched) await rereadNewDomains(db, tenantId);

  for (const { subject, askedAt } of answers) {
    await db
      .updateTable('lookAlikeQuestions')
      .set({ unread: 0 })
      .where((where) => where.and({ tenantId, search: 'permutations', subject, askedAt }))
      .execute();
  }
  if (!isDeepStrictEqual({ ...before }, basis)) {
    await db.replaceInto('lookAlikeBases').values(basis).execute();
  }
}

export const lookAlikesFollower: Follower = {
  name: NAME,
  startsAfresh: true,
  async follow(services, changeLog) {
    const db = services.workspace;
    const watching: Arrivals[] = [];
    for (const { id: tenantId } of await allTenants(db)) {
      const watched = await watchedNames(db, tenantId);
      if (watched.length > 0) {
        watching.push(new Arrivals(openScope(await intelViewOf(services, { tenantId }), watched)));
      } else if (await storedBasis(db, tenantId)) {
        for (const table of DERIVED) {
          await db.deleteFrom(table).where('tenantId', '=', tenantId).execute();
        }
      }
    }

    for await (const changes of changeLog) {
      for (const arrivals of watching) await arrivals.add(changes);
    }
    for (const arrivals of watching) await followTenant(arrivals);
  },
};

/** Whether the follower has yet to score something for this tenant. */
export async function isPending(
  services: Services,
  tenantId: number,
  watched: string[],
): Promise<boolean> {
  const db = services.workspace;
  const basis = await storedBasis(db, tenantId);
  if ((basis?.watched ?? '[]') !== JSON.stringify(watched)) return true;
  if (!basis) return false;
  return (
    (await readCursor(db, { name: NAME })) < (await services.sightings.lastChangeId()) ||
    (await ownNamesSince(db, tenantId, basis.assetRevision)).length > 0 ||
    (await unreadAnswers(db, tenantId)).length > 0
  );
}
