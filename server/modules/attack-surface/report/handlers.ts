import { sql, type SqlBool } from 'kysely';
import type { BoardReport, reportRoutes } from '#contract/routes/attack-surface/report.ts';
import { STALE_AFTER_DAYS } from '#contract/terms/findings.ts';
import { DAY_MS, toDay, toIsoTime, toMonthName } from '#contract/time.ts';
import { catalogue } from '#server/modules/attack-surface/insights/catalogue.ts';
import { findSurface, type NamedSurface } from '#server/modules/attack-surface/inventory.ts';
import { loadOwnerNames } from '#server/modules/attack-surface/owners/owners.ts';
import { summariseOne } from '#server/modules/attack-surface/views/summaries.ts';
import { countRows } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Handlers } from '#server/platform/module.ts';
import { conclude } from './conclusion.ts';
import { fixHistory } from './fix-history.ts';
import { type Month, Tally } from './tally.ts';

const NAMED_ASSETS = 5;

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

/** Which of today's assets a scan had reached by then. */
async function readGaps(db: WorkspaceDb, surface: NamedSurface, end: number, isCurrent: boolean) {
  const { tenantId, vendorId } = surface;
  const summary = await summariseOne(db, surface);
  const assets = db.selectFrom('surfaceAssets').where((where) => where.and({ tenantId, vendorId }));
  const wasChecked = sql<SqlBool>`coalesce(firstCheckedAt <= ${end}, false)`;
  const checked = assets.where(wasChecked);

  const coverage: BoardReport['coverage'] = isCurrent
    ? summary.coverage
    : {
        checked: await countRows(checked),
        stale: await countRows(checked.where('checkedAt', '<', end - STALE_AFTER_DAYS * DAY_MS)),
        total: summary.coverage.total,
      };
  const unchecked = await assets
    .select('name')
    .where((where) => (isCurrent ? where('checkedAt', 'is', null) : where.not(wasChecked)))
    .where('type', '!=', 'IP_ADDRESS')
    .orderBy('name')
    .limit(coverage.checked < coverage.total ? NAMED_ASSETS : 0)
    .execute();
  const { first } = await assets
    .select(({ fn }) => fn.min<number | null>('firstCheckedAt').as('first'))
    .executeTakeFirstOrThrow();

  const hadData = summary.insights.filter((each) => each.checkedAssets > 0).map(({ id }) => id);
  const notChecked = {
    assets: unchecked.map(({ name }) => name),
    insights: catalogue.filter(({ id }) => !hadData.includes(id)).map(({ name }) => name),
  };
  return { coverage, notChecked, firstCheckedAt: first ?? Infinity };
}

export const reportHandlers: Handlers<typeof reportRoutes> = {
  async 'GET /api/v1/attack-surface/report'({ input, caller, services: { workspace: db } }) {
    const now = Date.now();
    const surface = await findSurface(db, caller, input.vendor);
    const month = readMonth(input.month ?? monthOf(now), now);
    const isCurrent = month.end === now;

    const tally = new Tally(month, await loadOwnerNames(db, caller.tenantId));
    for await (const fixes of fixHistory(db, surface, month.end)) {
      for (const fix of fixes) tally.add(fix);
    }
    const { firstCheckedAt, ...gaps } = await readGaps(db, surface, month.end, isCurrent);
    const knownSince = Math.min(firstCheckedAt, tally.firstStart);

    const figures = {
      ...tally.total(knownSince),
      ...gaps,
      month: monthOf(month.start),
      end: toIsoTime(month.end),
      isCurrent,
      firstMonth: knownSince < Infinity ? monthOf(knownSince) : null,
    };
    return { ...figures, conclusion: conclude(figures) };
  },
};
