import { storeFindings } from '#server/modules/attack-surface/findings/store.ts';
import type { SurfaceAsset } from '#server/modules/attack-surface/tables.ts';
import { digestOf, insertRows } from '#server/modules/attack-surface/write-rows.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Evaluation } from './evaluator.ts';

/** Keeps each transaction to some tens of milliseconds, so that edits never wait long for it. */
const ROWS_PER_TRANSACTION = 300;

type Changed = Evaluation & { digest: string };

async function write(
  db: WorkspaceDb,
  changed: Changed[],
  known: Set<number>,
  now: number,
): Promise<void> {
  const rows = changed.map(({ asset, ...evaluation }) => {
    const { checks, evidenceAt, scannedAt, checkedAt, checkedTimes, digest } = evaluation;
    return { asset, state: { checks, evidenceAt, scannedAt, checkedAt, checkedTimes, digest } };
  });
  await insertRows(
    db,
    'surfaceAssets',
    rows.flatMap(({ asset, state }) =>
      known.has(asset.id) ? [] : { ...asset, ...state, countedSince: now },
    ),
  );
  for (const { asset, state } of rows.filter((row) => known.has(row.asset.id))) {
    await db.updateTable('surfaceAssets').set(state).where('id', '=', asset.id).execute();
  }

  const ofAssets = oneOf(
    'assetId',
    rows.map(({ asset }) => asset.id),
  );
  await db.deleteFrom('surfaceLinks').where(ofAssets).execute();
  await insertRows(
    db,
    'surfaceLinks',
    changed.flatMap(({ links }) => links),
  );
  await db.deleteFrom('surfaceSoftware').where(ofAssets).execute();
  await insertRows(
    db,
    'surfaceSoftware',
    changed.flatMap(({ software }) => software),
  );
  await db.deleteFrom('internalCves').where(ofAssets).execute();
  await insertRows(
    db,
    'internalCves',
    changed.flatMap(({ internalCves }) => internalCves),
  );
  await storeFindings(db, changed, now);
}

/**
 * Stores the evaluations of these assets that differ from what is stored, as they arrive. Most of
 * a full run differ in nothing.
 */
export async function saveEvaluations(
  db: WorkspaceDb,
  assets: readonly SurfaceAsset[],
  evaluations: AsyncIterable<Evaluation>,
  now: number,
): Promise<void> {
  const stored = await db
    .selectFrom('surfaceAssets')
    .select(['id', 'digest'])
    .where(
      oneOf(
        'id',
        assets.map(({ id }) => id),
      ),
    )
    .execute();
  const digests = new Map(stored.map(({ id, digest }) => [id, digest]));
  const known = new Set(digests.keys());

  const changed: Changed[] = [];
  let rows = 0;
  async function flush(): Promise<void> {
    const batch = changed.splice(0);
    rows = 0;
    await db.transaction().execute((transaction) => write(transaction, batch, known, now));
  }

  for await (const evaluation of evaluations) {
    // The names of the findings' fields would be half of the text.
    const digest = digestOf({ ...evaluation, facts: evaluation.facts.map(Object.values) });
    if (digests.get(evaluation.asset.id) === digest) continue;
    changed.push({ ...evaluation, digest });
    rows += 1 + evaluation.facts.length;
    if (rows >= ROWS_PER_TRANSACTION) await flush();
  }
  if (changed.length > 0) await flush();
}
