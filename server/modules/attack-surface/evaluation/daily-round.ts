// Certificates and domains expire with the days, so each day evaluates every asset again. One run
// of the follower takes one step, and imports go in between.
import { dayNumber } from '#contract/time.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { type Cursor, moveCursor, readCursor } from '#server/platform/jobs/cursors.ts';

export const ASSETS_A_STEP = 1000;

const finishedDay = (tenantId: number): Cursor => ({ name: 'evaluated-day', tenantId });
const begunDay = (tenantId: number): Cursor => ({ name: 'evaluating-day', tenantId });
const lastAsset = (tenantId: number): Cursor => ({ name: 'evaluated-up-to', tenantId });

export async function isRoundDue(db: WorkspaceDb, tenantId: number, now: number): Promise<boolean> {
  return (await readCursor(db, finishedDay(tenantId))) !== dayNumber(now);
}

/** The ids of the assets of the next step, or null if today's round has ended. */
export async function nextOfRound(
  db: WorkspaceDb,
  tenantId: number,
  now: number,
): Promise<number[] | null> {
  if (!(await isRoundDue(db, tenantId, now))) return null;
  const assets = await db
    .selectFrom('surfaceAssets')
    .select('id')
    .where('tenantId', '=', tenantId)
    .where('id', '>', await readCursor(db, lastAsset(tenantId)))
    .orderBy('id')
    .limit(ASSETS_A_STEP)
    .execute();
  return assets.map(({ id }) => id);
}

/** Notes the assets that a step has evaluated. One that is not full ends the round. */
export async function recordRound(
  db: WorkspaceDb,
  tenantId: number,
  step: number[],
  now: number,
): Promise<void> {
  const last = step[ASSETS_A_STEP - 1];
  const resumed = await readCursor(db, lastAsset(tenantId));
  await moveCursor(db, lastAsset(tenantId), last ?? 0);
  if (resumed === 0) await moveCursor(db, begunDay(tenantId), dayNumber(now));
  // A round that began on an earlier day has left its first assets behind, so another follows.
  if (!last) await moveCursor(db, finishedDay(tenantId), await readCursor(db, begunDay(tenantId)));
}
