// Notices what bears on lists, and leaves the work to their own lane, so that no import waits.
import { loadSameHashes } from '#server/modules/certificates/hashes.ts';
import { forgetIndicatorChanges, lastChangeFor } from '#server/modules/intel/indicators/changes.ts';
import { keysAbove, placeValue } from '#server/modules/intel/indicators/keys.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { widelyMatchedHashes } from '#server/modules/intel/matches/machines.ts';
import { REVIEWED_CHANGES } from '#server/modules/intel/matches/progress.ts';
import { entriesOf } from '#server/modules/lists/entries.ts';
import { type List, selectLists } from '#server/modules/lists/lists.ts';
import { clearedValues } from '#server/modules/lookup/judgements.ts';
import { sensorsOf } from '#server/modules/lookup/log-coverage.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import { readCursor } from '#server/platform/jobs/cursors.ts';
import { logError } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import type { Follower } from '#server/store/followers.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import { markStale, queueIfDue } from './refresh.ts';
import { FEWEST_MACHINES } from './usage.ts';

/** Time, tags and projects change a list without anything in the change log. */
const WATCH_MS = 10_000;
const RETRY_MS = 5 * 60_000;

/** Imports of these may spare or expose any value. Indicators have a log of their own. */
const FAR_REACHING = ['warningList', 'warningEntry', 'ranking'];

function bearsOnAnyKey({ rule }: List, { revised, references }: ChangeSet): boolean {
  // Any report or catalogue may give a profile another name, and so more indicators.
  const isByProfile = rule.profiles.length > 0;
  return revised || references.some((type) => isByProfile || FAR_REACHING.includes(type));
}

/** New contacts with an entry may show that it has long been in use. */
async function noteContacts({ workspace }: Services, list: List, change: ChangeSet): Promise<void> {
  const seen = new Set(await widelyMatchedHashes(workspace, list.tenantId, FEWEST_MACHINES));
  for (const facts of [change.facts, change.seenAgain]) {
    for (const { kind, value } of facts) if (kind === 'contact' || kind === 'dns') seen.add(value);
  }
  for (const some of chunksOf([...seen], 5000)) {
    const around = new Set(some.flatMap((key) => [key, ...keysAbove(key, list.summary.prefixes)]));
    const met = entriesOf(workspace, list.id).where(oneOf('key', [...around]));
    const rows = await met.select('key').distinct().where('hold', 'is', null).execute();
    await markStale(
      workspace,
      list.id,
      rows.map(({ key }) => key),
    );
  }
}

/** A certificate may show that an entry is another hash of one that an analyst has cleared. */
async function noteCertificates(services: Services, { id, tenantId }: List): Promise<void> {
  const cleared = await clearedValues(services, tenantId);
  const sameAs = await loadSameHashes(services, tenantId, cleared);
  const keys = cleared
    .map(sameAs)
    .filter(({ length }) => length > 1)
    .flat()
    .map((text) => placeValue(text).key);
  const met = entriesOf(services.workspace, id).where(oneOf('key', keys));
  const rows = await met.select('key').execute();
  await markStale(
    services.workspace,
    id,
    rows.map(({ key }) => key),
  );
}

export const listsFollower: Follower = {
  name: 'lists',

  async follow(services, changeLog, { isForImport }) {
    const db = services.workspace;
    const outdated = new Set<number>();
    const metCertificates = new Set<List>();
    const lists = await selectLists(db);
    // A sensor's post marks the entries that it bears on, and need not wait for a look at the rest.
    let isOnlyPosts = isForImport;
    for await (const change of changeLog) {
      for (const list of lists) {
        const sources = await visibleSources(db, list.tenantId);
        if (!sources.ids.includes(change.source)) continue;
        const isSensor = sensorsOf(sources, list.tenantId).ids.includes(change.source);
        isOnlyPosts &&= isSensor;
        // A list that is still being built may have judged a key before these contacts came.
        if (bearsOnAnyKey(list, change) || (isSensor && !list.isBuilt)) outdated.add(list.id);
        else if (isSensor) await noteContacts(services, list, change);
        if (change.documents.some(({ kind }) => kind === 'certificate')) metCertificates.add(list);
      }
    }
    for (const list of metCertificates) await noteCertificates(services, list);

    if (outdated.size > 0) {
      await db
        .updateTable('lists')
        .set((row) => ({ imports: row('imports', '+', 1) }))
        .where(oneOf('id', [...outdated]))
        .execute();
    }

    // Matches read this log too. It is read first, so a list created meanwhile loses no change.
    let read = await readCursor(db, REVIEWED_CHANGES);
    for (const list of await selectLists(db)) {
      const latest = await lastChangeFor(await intelViewOf(services, list), list.changesRead);
      if (latest > list.changesRead) read = Math.min(read, list.changesRead);
      if (!isOnlyPosts || outdated.has(list.id)) await queueIfDue(services, list);
    }
    await forgetIndicatorChanges(services.reference, read);
  },
};

export async function watchLists(services: Services): Promise<() => Promise<void>> {
  let retryAt = 0;
  async function look(): Promise<void> {
    const mayRetry = Date.now() >= retryAt;
    if (mayRetry) retryAt = Date.now() + RETRY_MS;
    for (const list of await selectLists(services.workspace)) {
      if (list.error === null || mayRetry) await queueIfDue(services, list);
    }
  }

  let looking = Promise.resolve();
  const timer = setInterval(() => {
    looking = look().catch((error) => logError('Lists could not be checked', error));
  }, WATCH_MS);
  return () => {
    clearInterval(timer);
    return looking;
  };
}
