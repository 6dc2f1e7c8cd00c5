import { storeFindings } from '#server/modules/attack-surface/findings/store.ts';
import { digestOf, insertRows } from '#server/modules/attack-surface/write-rows.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Evaluation } from './evaluator.ts';

/** Keeps each transaction to some tens of milliseconds, so that edits never wait long for it. */
const ROWS_PER_TRANSACTION = 1000;

type Changed = Evaluation & { digest: string };

async function write(
  db: WorkspaceDb,
  changed: Changed[],
  known: Set<number>,
  now: number,
): Promise<void> {
  const rows = changed.map(({ asset, ...evaluation }) => {
    const { checks, evidenceAt, scannedAt, checkedAt, firstCheckedAt, digest } = evaluation;
    return { asset, state: { checks, evidenceAt, scannedAt, checkedAt, firstCheckedAt, digest } };
  });
  await insertRows(
    db,
    'surfaceAssets',
    rows.flatMap(({ asset, state }) => (known.has(asset.id) ? [] : { ...asset, ...state })),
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

/** Stores the evaluations that differ from what is stored. Most of a full run differ in nothing. */
export async function saveEvaluations(
  db: WorkspaceDb,
  evaluations: Evaluation[],
  now: number,
): Promise<void> {
  const stored = await db
    .selectFrom('surfaceAssets')
    .select(['id', 'digest'])
    .where(
      oneOf(
        'id',
        evaluations.map(({ asset }) => asset.id),
      ),
    )
    .execute();
  const digests = new Map(stored.map(({ id, digest }) => [id, digest]));
  const known = new Set(digests.keys());

  const batches: { changed: Changed[]; rows: number }[] = [];
  for (const evaluation of evaluations) {
    const digest = digestOf(evaluation);
    if (digests.get(evaluation.asset.id) === digest) continue;
    let batch = batches.at(-1);
    if (!batch || batch.rows >= ROWS_PER_TRANSACTION) {
      batches.push((batch = { changed: [], rows: 0 }));
    }
    batch.changed.push({ ...evaluation, digest });
    batch.rows += 1 + evaluation.facts.length;
  }
  for (const { changed } of batches) {
    await db.transaction().execute((transaction) => write(transaction, changed, known, now));
  }
}
