import { groupBy } from '#server/lib/group-by.ts';
import {
  keysAbove,
  prefixesIn,
  rangeOfKey,
  textOfKey,
} from '#server/modules/intel/indicators/keys.ts';
import { readStatements } from '#server/modules/intel/indicators/statements.ts';
import { findWarnings } from '#server/modules/intel/indicators/warnings.ts';
import { lastIndicatorId } from '#server/modules/intel/indicators/write-indicators.ts';
import {
  type IntelView,
  intelViewOf,
  visibleIndicators,
} from '#server/modules/intel/intel-view.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { ReferenceDb, WorkspaceDb } from '#server/platform/db/tables.ts';
import { moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';
import type { Follower } from '#server/store/followers.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import { findSource } from '#server/store/sources/sources.ts';
import { type Assessment, assessmentFor } from './assessment.ts';
import { matchedIndicators, type StoredMatch } from './matches.ts';
import { EVIDENCE, ownSensors } from './sensors.ts';

// Both directions only note which keys are on both sides. `review` then works out what each means,
// the same way whichever came first.

const INDICATORS_AT_ONCE = 20_000;
const FEW_INDICATORS = 50_000;

function checkableIndicators(intel: IntelView) {
  return visibleIndicators(intel).where('checkable', '=', 1);
}

async function noteCandidates({ services, tenantId }: IntelView, keys: string[]): Promise<void> {
  for (const chunk of chunksOf(keys)) {
    const rows = chunk.map((key) => ({ tenantId, key, foundAt: Date.now() }));
    await services.workspace.insertInto('matches').values(rows).orIgnore().execute();
  }
}

/** Of every tenant. Null if there are so many that only the database should hold them. */
async function fewIndicatorKeys(db: ReferenceDb, lastId: number): Promise<Set<string> | null> {
  if (lastId > FEW_INDICATORS) return null;
  const rows = await db.selectFrom('indicators').select('key').execute();
  return new Set(rows.map(({ key }) => key));
}

async function matchNewSightings(
  intel: IntelView,
  { facts }: ChangeSet,
  worthAsking: Set<string> | null,
): Promise<void> {
  const prefixes = await prefixesIn(intel.db, 'indicators');
  const keys = new Set<string>();
  for (const fact of facts) {
    for (const { kinds, side } of EVIDENCE) {
      if (!kinds.includes(fact.kind)) continue;
      for (const key of [fact[side], ...keysAbove(fact[side], prefixes)]) {
        if (worthAsking?.has(key) ?? true) keys.add(key);
      }
    }
  }
  if (keys.size === 0) return;

  const named = checkableIndicators(intel).where(oneOf('key', [...keys]));
  const found = await named.select('key').distinct().execute();
  await noteCandidates(
    intel,
    found.map(({ key }) => key),
  );
}

async function matchNewIndicators(intel: IntelView, after: number, upTo: number): Promise<void> {
  const sources = ownSensors(intel).ids;
  for (let from = after; from < upTo && sources.length > 0; from += INDICATORS_AT_ONCE) {
    const rows = await checkableIndicators(intel)
      .select('key')
      .where('indicators.id', '>', from)
      .where('indicators.id', '<=', from + INDICATORS_AT_ONCE)
      .execute();
    const keys = [...new Set(rows.map(({ key }) => key))].sort();
    const ranges = keys.map(rangeOfKey);
    for (const place of EVIDENCE) {
      const occupied = await intel.services.sightings.occupied({ ...place, sources }, ranges);
      await noteCandidates(
        intel,
        occupied.flatMap((index) => keys[index] ?? []),
      );
    }
  }
}

async function nextRaise(db: WorkspaceDb): Promise<number> {
  const counted = db.updateTable('matchCounter').set((row) => ({ raised: row('raised', '+', 1) }));
  return (await counted.returning('raised').executeTakeFirstOrThrow()).raised;
}

/** A match is raised when it is first found, and again for each new machine unless dismissed. */
async function storeFindings(
  intel: IntelView,
  changed: [StoredMatch, Assessment | null][],
): Promise<void> {
  await intel.services.workspace.transaction().execute(async (db) => {
    for (const [{ id, raised, machinesWhenRaised }, finding] of changed) {
      const row = db.updateTable('matches').where('id', '=', id);
      await row.set({ finding: finding && JSON.stringify(finding) }).execute();
      if (!finding || (raised !== null && finding.machineCount <= machinesWhenRaised)) continue;
      await row
        .where('state', '!=', 'dismissed')
        .set({
          state: 'new',
          foundAt: Date.now(),
          raised: await nextRaise(db),
          machinesWhenRaised: finding.machineCount,
        })
        .execute();
    }
  });
}

/** All of them every time, since seeing a known name again is not in the change log yet moves its dates. */
async function review(intel: IntelView): Promise<void> {
  const all = intel.services.workspace.selectFrom('matches').where('tenantId', '=', intel.tenantId);
  for (const matches of chunksOf(await all.selectAll().execute(), 200)) {
    const keys = matches.map(({ key }) => key);
    const statements = await readStatements(
      intel,
      checkableIndicators(intel).where(oneOf('key', keys)),
    );
    const byKey = groupBy(
      statements.filter(({ status }) => status !== 'revoked'),
      ({ key }) => key,
    );
    const warnings = await findWarnings(intel, keys.map(textOfKey));

    const changed: [StoredMatch, Assessment | null][] = [];
    for (const match of matches) {
      const { key } = match;
      const finding = await assessmentFor(
        intel,
        key,
        byKey.get(key) ?? [],
        warnings.get(textOfKey(key)) ?? [],
      );
      if ((finding && JSON.stringify(finding)) !== match.finding) changed.push([match, finding]);
    }
    if (changed.length > 0) await storeFindings(intel, changed);

    // Once no indicator names it, only a person's decision is worth keeping.
    const named = new Set(statements.map(({ key }) => key));
    const gone = matches.filter(({ key, decidedBy }) => !named.has(key) && decidedBy === null);
    if (gone.length === 0) continue;
    const ids = gone.map(({ id }) => id);
    await intel.services.workspace.deleteFrom('matches').where(oneOf('id', ids)).execute();
  }
}

export const matchFollower: Follower = {
  name: 'matches',

  async follow(services, changeLog) {
    const upTo = await lastIndicatorId(services.reference);

    let worthAsking: Set<string> | null = null;
    let isRevised = false;
    for await (const each of changeLog) {
      isRevised ||= each.revised;
      const source = upTo > 0 ? await findSource(services.workspace, each.source) : null;
      if (source?.kind !== 'sensor') continue;
      worthAsking ??= await fewIndicatorKeys(services.reference, upTo);
      await matchNewSightings(await intelViewOf(services, source), each, worthAsking);
    }

    const tenants = services.workspace.selectFrom('tenants').select('id as tenantId');
    for (const tenant of await tenants.execute()) {
      const intel = await intelViewOf(services, tenant);
      const cursor = matchedIndicators(intel);
      const after = isRevised ? 0 : await readCursor(services.workspace, cursor);
      await matchNewIndicators(intel, after, upTo);
      await review(intel);
      await moveCursor(services.workspace, cursor, upTo);
    }
  },
};
