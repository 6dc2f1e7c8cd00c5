import { crc32 } from 'node:zlib';
import { shelveFindings } from '#server/modules/attack-surface/findings/shelf.ts';
import { applyPolicies } from '#server/modules/attack-surface/findings/store.ts';
import { recordTotals } from '#server/modules/attack-surface/findings/totals.ts';
import { catalogue } from '#server/modules/attack-surface/insights/catalogue.ts';
import {
  countedAssets,
  strayAssets,
  tenantsWithAssets,
  unevaluatedAssets,
} from '#server/modules/attack-surface/inventory.ts';
import { keepForPastMonths } from '#server/modules/attack-surface/report/assets.ts';
import { type IntelView, intelViewOf } from '#server/modules/intel/intel-view.ts';
import { matchedAddresses } from '#server/modules/intel/matches/visitors.ts';
import { standingsStamp } from '#server/modules/intel/standing/standing.ts';
import { latestRevision } from '#server/modules/inventory/asset-facts.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type Cursor, moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';
import type { Services } from '#server/platform/services.ts';
import { type Key, keyType } from '#server/records/keys.ts';
import { type Follower, requestCatchUp } from '#server/store/followers.ts';
import { undoingSince } from '#server/store/undo/under-way.ts';
import { isRoundDue, nextOfRound, recordRound } from './daily-round.ts';
import { Evaluator } from './evaluator.ts';
import { articlesFingerprint, assetsInIntelligence, hasArticles } from './mentions.ts';
import { saveEvaluations } from './save.ts';
import { assetsUsing, keysTouched } from './touched.ts';

/** Short reads and writes in turn leave edits many gaps in which to take the workspace's lock. */
const ASSETS_AT_ONCE = 100;
const BEARING_ON_ALL = ['cve', 'kev', 'epss', 'support-dates'];
/** The revision of the inventory that the evaluated assets were last compared with. */
const COMPARED_REVISION: Cursor = { name: 'compared-assets' };

/** What one tenant has to have evaluated anew. */
interface Work {
  tenantId: number;
  includeInternal: boolean;
  sources: number[];
  basis: number;
  everything: boolean;
  /** Data was deleted, so an asset that has gone may never have been there. */
  isRevised?: boolean;
  assetIds: Set<number>;
  intel: IntelView;
  /** Our machines that dealt with a listed address. */
  matched: Set<Key>;
  /** A checksum of those matches and of the articles. What it tells of bears on few assets. */
  intelBasis: number;
  hasIntelChanged: boolean;
}

/**
 * A checksum of what findings depend on that the change log does not tell of. An upgrade brings
 * new rules, and the first article allows another check.
 */
async function basisOf(intel: IntelView): Promise<number> {
  const rules = catalogue.map(({ id }) => id);
  return crc32([...rules, await hasArticles(intel)].join());
}

/** The basis on which all of a tenant's assets were last evaluated. */
function evaluatedBasis(tenantId: number): Cursor {
  return { name: 'evaluated-basis', tenantId };
}

function evaluatedIntel(tenantId: number): Cursor {
  return { name: 'evaluated-matches', tenantId };
}

async function planIntel(intel: IntelView) {
  const { services, tenantId } = intel;
  const addresses = await matchedAddresses(intel);
  const stamp = addresses.size > 0 ? await standingsStamp(intel) : '';
  const intelBasis = crc32(JSON.stringify([...addresses, stamp, await articlesFingerprint(intel)]));
  const before = await readCursor(services.workspace, evaluatedIntel(tenantId));
  const matched = new Set(addresses.keys());
  return { intel, matched, intelBasis, hasIntelChanged: intelBasis !== before };
}

/** Intelligence names assets, and its matches say which services were reached. */
async function addIntelligence({ intel, matched, assetIds }: Work): Promise<void> {
  const reached = await assetsUsing(intel.services.workspace, intel.tenantId, [...matched]);
  for (const id of [...reached, ...(await assetsInIntelligence(intel))]) assetIds.add(id);
}

async function planWork(services: Services): Promise<Work[]> {
  const db = services.workspace;
  const plan: Work[] = [];
  for (const { tenantId, includeInternal } of await tenantsWithAssets(db)) {
    const intel = await intelViewOf(services, { tenantId });
    const basis = await basisOf(intel);
    const everything = basis !== (await readCursor(db, evaluatedBasis(tenantId)));
    const sources = intel.sourceIds;
    const assets = { includeInternal, everything, assetIds: new Set<number>() };
    plan.push({ tenantId, sources, basis, ...assets, ...(await planIntel(intel)) });
  }
  return plan;
}

async function linkedKeys(db: WorkspaceDb, assetIds: number[]): Promise<Key[]> {
  const links = await db
    .selectFrom('surfaceLinks')
    .select('key')
    .where(oneOf('assetId', assetIds))
    .execute();
  return links.map(({ key }) => key);
}

async function evaluateTenant(
  services: Services,
  work: Work,
  compares: boolean,
  now: number,
): Promise<void> {
  const db = services.workspace;
  const { tenantId, everything, assetIds } = work;
  // An address keeps what no name claims, so it is affected by every name that comes, goes or moves.
  const addresses = new Set<Key>();
  const noteAddresses = async (ids: number[]): Promise<void> => {
    if (!everything) for (const key of await linkedKeys(db, ids)) addresses.add(key);
  };

  const strays = compares ? await strayAssets(db, work) : [];
  for (const ids of chunksOf(strays, ASSETS_AT_ONCE)) {
    await noteAddresses(ids);
    const isUndo = await undoingSince(db);
    if (!isUndo) await shelveFindings(db, ids, now);
    if (!isUndo && !work.isRevised) await keepForPastMonths(db, ids, now);
    await db.deleteFrom('surfaceAssets').where(oneOf('id', ids)).execute();
  }

  const unevaluated = compares && !everything ? await unevaluatedAssets(db, work) : [];
  const due = everything ? [] : [...assetIds, ...unevaluated];
  if (!everything && due.length + addresses.size === 0) return;

  const evaluator = await Evaluator.open(services, tenantId);
  const names = await countedAssets(db, work, 'names', everything ? 'all' : { ids: due, keys: [] });
  for (const assets of chunksOf(names, ASSETS_AT_ONCE)) {
    const ids = assets.map(({ id }) => id);
    await noteAddresses(ids);
    await saveEvaluations(db, assets, evaluator.evaluate(assets, now), now);
    await noteAddresses(ids);
  }

  const touched = {
    ids: due,
    keys: [...addresses].filter((key) => keyType(key) === 'ip'),
  };
  for (const assets of chunksOf(
    await countedAssets(db, work, 'addresses', everything ? 'all' : touched),
    ASSETS_AT_ONCE,
  )) {
    await saveEvaluations(db, assets, evaluator.evaluate(assets, now), now);
  }
}

async function finish(db: WorkspaceDb, work: Work, now: number): Promise<void> {
  const { tenantId, basis, intelBasis } = work;
  await moveCursor(db, evaluatedIntel(tenantId), intelBasis);
  await recordTotals(db, tenantId, now);
  await moveCursor(db, evaluatedBasis(tenantId), basis);
}

export const surfaceFollower: Follower = {
  name: 'attack-surface',
  startsAfresh: true,
  async follow(services, changeLog, { isForImport }) {
    const db = services.workspace;
    const now = Date.now();
    const plan = await planWork(services);
    // Comparing with the inventory reads every asset, which a sensor's post should not wait for.
    const revision = await latestRevision(db);
    const compares = !isForImport || revision !== (await readCursor(db, COMPARED_REVISION));

    for await (const changes of changeLog) {
      for (const work of plan) {
        const isVisible = work.sources.includes(changes.source);
        const references = isVisible ? changes.references : [];
        const isRevised = changes.revised && !changes.onlyContacts;
        work.isRevised ||= isRevised;
        work.everything ||= isRevised || references.some((type) => BEARING_ON_ALL.includes(type));
        work.hasIntelChanged ||= changes.revised || references.length > 0;
        if (work.everything || !isVisible) continue;
        const keys = await keysTouched(services, changes, work.sources, work.matched);
        for (const id of await assetsUsing(db, work.tenantId, keys)) work.assetIds.add(id);
      }
    }

    for (const work of plan) {
      if (work.hasIntelChanged && !work.everything) await addIntelligence(work);
      const { tenantId, everything, hasIntelChanged, assetIds } = work;
      const step = isForImport || everything ? null : await nextOfRound(db, tenantId, now);
      for (const id of step ?? []) assetIds.add(id);

      if (compares || everything || hasIntelChanged || assetIds.size > 0) {
        await evaluateTenant(services, work, compares, now);
        if (compares) await applyPolicies(db, tenantId);
        await db.transaction().execute(async (transaction) => {
          await finish(transaction, work, now);
          if (everything || step) await recordRound(transaction, tenantId, step ?? [], now);
        });
      }
      if (await isRoundDue(db, tenantId, now)) await requestCatchUp(db);
    }
    await moveCursor(db, COMPARED_REVISION, revision);
  },
};
