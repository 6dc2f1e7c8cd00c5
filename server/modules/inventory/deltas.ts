import { sql } from 'kysely';
import type { Delta, deltaRoutes } from '#contract/routes/attack-surface/deltas.ts';
import { ASSET_STATES, ASSET_TYPES, type AssetType } from '#contract/terms/inventory.ts';
import { LABEL_KINDS } from '#contract/terms/labels.ts';
import { DAY_MS, dayNumber, toDay } from '#contract/time.ts';
import { contains, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Call, Handlers, Parsed } from '#server/platform/module.ts';
import { openScope } from './inventories.ts';
import { toRecord } from './model/records.ts';
import { toPage } from './model/wire.ts';
import { readQuery } from './search/filters.ts';
import type { Condition } from './search/operators.ts';
import type { Measure } from './tables.ts';

type DeltaInput = Omit<Parsed<'GET /v1/globalinventory/deltas/summary'>, 'range'>;

const USUAL_RANGES = [1, 7, 30];
const MEASURES = { ADDED: 'added', REMOVED: 'removed', CHANGED: 'changed' } as const;
const UNLISTED = {
  uuid: null,
  priority: 'NONE',
  autoConfirmed: false,
  enterprise: false,
  hostExcluded: false,
  keystone: false,
} as const;

/** The assets and the events that a request is about, and the end of its last day. */
interface Ledger {
  db: WorkspaceDb;
  assets: Condition;
  events: Condition;
  end: number;
}

async function openLedger({ services, caller, input }: Call<DeltaInput>): Promise<Ledger> {
  const db = services.workspace;
  const scope = await openScope(db, caller, input.vendor);
  const labels = LABEL_KINDS.flatMap((name) =>
    input[name] ? [{ name, operator: 'EQ', value: input[name] }] : [],
  );
  const { matches } = readQuery(scope, labels);
  const labelled =
    labels.length > 0 ? sql`+assetId in (select id from assets where ${matches})` : sql`true`;
  return {
    db,
    assets: matches,
    events: sql`tenantId = ${scope.tenantId} and vendorId = ${scope.vendorId} and ${labelled}`,
    end: (dayNumber(input.date ?? Date.now()) + 1) * DAY_MS,
  };
}

function lastDays({ events, end }: Ledger, days: number): Condition {
  return sql`${events} and at >= ${end - days * DAY_MS} and at < ${end}`;
}

/** How many assets of each type were listed at the ledger's end: today's count, less what came since. */
async function countsAtEnd({ db, assets, events, end }: Ledger): Promise<Map<AssetType, number>> {
  const { rows } = await sql<{ type: AssetType; count: number }>`
    select type, sum(count) as count from (
      select type, count(*) as count from assets where ${assets} and removedState is null group by state, type
      union all
      select type, sum((measure = 'removed') - (measure = 'added')) from assetEvents
      where ${events} and at >= ${end} group by type
    ) group by type
  `.execute(db);
  return new Map(rows.map(({ type, count }) => [type, count]));
}

export const deltaHandlers = {
  async 'GET /v1/globalinventory/deltas'(call) {
    const { type, filter, range, page, size } = call.input;
    const ledger = await openLedger(call);
    const { db } = ledger;
    let matching = db
      .selectFrom('assetEvents')
      .where(lastDays(ledger, range))
      .where('measure', '=', MEASURES[call.input.measure]);
    if (type) matching = matching.where('type', '=', type);
    if (filter) matching = matching.where(contains('name', filter));

    const { total } = await matching
      .select(({ fn }) => fn.count<number>('assetId').distinct().as('total'))
      .executeTakeFirstOrThrow();
    const latest = matching
      .select(({ fn }) => fn.max('id').as('id'))
      .groupBy('assetId')
      .orderBy(({ fn }) => fn.max('at'), 'desc')
      .orderBy('assetId', 'desc')
      .limit(size)
      .offset(page * size);
    const events = await db
      .selectFrom('assetEvents')
      .selectAll()
      .where('id', 'in', latest)
      .orderBy('at', 'desc')
      .orderBy('assetId', 'desc')
      .execute();
    const assets = await db
      .selectFrom('assets')
      .selectAll()
      .where(
        oneOf(
          'id',
          events.map(({ assetId }) => assetId),
        ),
      )
      .execute();
    const records = new Map(assets.map((asset) => [asset.id, toRecord(asset)]));

    const content = events.map(({ assetId, name, measure, reason, changedBy, ...event }): Delta => {
      const state =
        ASSET_STATES.find((each) => each === event.newValue || each === event.oldValue) ??
        'CANDIDATE';
      const asset = records.get(assetId) ?? {
        ...UNLISTED,
        id: assetId,
        name,
        description: name,
        type: event.type,
        state,
      };
      return { ...asset, runDate: toDay(event.at), measure, reason, changedBy };
    });
    return toPage(content, total, call.input);
  },

  async 'GET /v1/globalinventory/deltas/summary'(call) {
    const ledger = await openLedger(call);
    const counts = await countsAtEnd(ledger);
    const ranges = call.input.range ? [call.input.range] : USUAL_RANGES;
    const moved = new Map<string, number>();
    for (const range of ranges) {
      const groups = await ledger.db
        .selectFrom('assetEvents')
        .select(({ fn }) => ['type', 'measure', fn.count<number>('assetId').distinct().as('count')])
        .where(lastDays(ledger, range))
        .groupBy(['measure', 'type'])
        .execute();
      for (const { type, measure, count } of groups) {
        moved.set(`${range} ${type} ${measure}`, count);
      }
    }
    const deltas = ASSET_TYPES.map((type) => ({
      type,
      aggregations: ranges.map((range) => {
        const countOf = (measure: Measure): number => moved.get(`${range} ${type} ${measure}`) ?? 0;
        const [added, removed] = [countOf('added'), countOf('removed')];
        return {
          range,
          added,
          removed,
          changed: countOf('changed'),
          difference: added - removed,
          count: counts.get(type) ?? 0,
        };
      }),
    }));
    return [{ runDate: toDay(ledger.end - 1), deltas }];
  },

  async 'GET /api/v1/inventory/changes'(call) {
    const ledger = await openLedger(call);
    const { rows } = await sql<{ day: number; added: number; removed: number }>`
      select at / ${sql.lit(DAY_MS)} as day, sum(measure = 'added') as added, sum(measure = 'removed') as removed
      from assetEvents where ${lastDays(ledger, call.input.range)} group by day
    `.execute(ledger.db);
    let count = [...(await countsAtEnd(ledger)).values()].reduce((sum, each) => sum + each, 0);
    const days = Array.from({ length: call.input.range }, (_, daysAgo) => {
      const time = ledger.end - (daysAgo + 1) * DAY_MS;
      const { added = 0, removed = 0 } = rows.find(({ day }) => day === dayNumber(time)) ?? {};
      const entry = { day: toDay(time), added, removed, count };
      count -= added - removed;
      return entry;
    });
    return days.reverse();
  },
} satisfies Handlers<typeof deltaRoutes>;
