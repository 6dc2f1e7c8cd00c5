import type { reportRoutes } from '#contract/routes/attack-surface/report.ts';
import { dayNumber, toDay, toIsoTime, toMonthName } from '#contract/time.ts';
import { findSurface } from '#server/modules/attack-surface/inventory.ts';
import { loadOwnerNames } from '#server/modules/attack-surface/owners/owners.ts';
import type { Surface } from '#server/modules/attack-surface/tables.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Handlers } from '#server/platform/module.ts';
import { assetsUntil } from './assets.ts';
import { conclude } from './conclusion.ts';
import { fixesOf } from './fix-history.ts';
import { Gaps } from './gaps.ts';
import { type Month, Tally } from './tally.ts';

const monthOf = (time: number): string => toDay(time).slice(0, 7);

function readMonth(text: string, now: number): Month {
  const [year = 0, month = 0] = text.split('-').map(Number);
  const start = Date.UTC(year, month - 1);
  if (start > now) throw invalid(`${toMonthName(start)} has not begun.`, 'month');
  return {
    previousStart: Date.UTC(year, month - 2),
    start,
    end: Math.min(Date.UTC(year, month) - 1, now),
  };
}

async function wasEvaluatedBy(db: WorkspaceDb, { tenantId, vendorId }: Surface, end: number) {
  const totals = db
    .selectFrom('surfaceTotals')
    .select('day')
    .where((where) => where.and({ tenantId, vendorId, demo: 0 }))
    .where('day', '<=', dayNumber(end));
  return (await totals.limit(1).executeTakeFirst()) !== undefined;
}

export const reportHandlers: Handlers<typeof reportRoutes> = {
  async 'GET /api/v1/attack-surface/report'({ input, caller, services: { workspace: db } }) {
    const now = Date.now();
    const surface = await findSurface(db, caller, input.vendor);
    const month = readMonth(input.month ?? monthOf(now), now);
    const isCurrent = month.end === now;

    const tally = new Tally(month, await loadOwnerNames(db, caller.tenantId));
    const gaps = new Gaps(month.end, isCurrent, await wasEvaluatedBy(db, surface, month.end));
    for await (const assets of assetsUntil(db, surface, month.end)) {
      for (const asset of assets) {
        gaps.add(asset);
        for (const fix of fixesOf(asset, month.end)) tally.add(fix);
      }
    }
    const knownSince = Math.min(gaps.firstCheckedAt, tally.firstStart);

    const figures = {
      ...tally.total(knownSince),
      ...gaps.total(),
      month: monthOf(month.start),
      end: toIsoTime(month.end),
      isCurrent,
      firstMonth: knownSince < Infinity ? monthOf(knownSince) : null,
    };
    return { ...figures, conclusion: conclude(figures) };
  },
};
