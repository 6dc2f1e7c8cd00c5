import { sql, type SqlBool } from 'kysely';
import type { Output } from '#contract/routes.ts';
import type { LookAlikeRecord } from '#contract/routes/attack-surface/look-alikes.ts';
import { LOOK_ALIKE_STATES, type LookAlikeState } from '#contract/terms/look-alikes.ts';
import { toIsoTime } from '#contract/time.ts';
import { refang } from '#contract/values/defang.ts';
import { loadLogCoverage, sensorsOf } from '#server/modules/lookup/log-coverage.ts';
import { contains, countRows } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Parsed } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { type VisibleSources, visibleSources } from '#server/store/sources/sources.ts';
import { isPending } from './follower.ts';
import { detailsOf } from './scoring/assess.ts';
import type { LookAlikeRow } from './tables.ts';
import { watchedNames } from './watched.ts';

const OWN_SEARCH = 'permutations';

function shown(db: WorkspaceDb, tenantId: number) {
  return db.selectFrom('lookAlikes').where((where) => where.and({ tenantId, hidden: 0 }));
}

export async function countsBy(
  db: WorkspaceDb,
  tenantId: number,
  column: 'state' | 'resembles',
): Promise<Map<string, number>> {
  const rows = await shown(db, tenantId)
    .select(({ fn, ref }) => [ref(column).as('value'), fn.countAll<number>().as('count')])
    .groupBy(column)
    .execute();
  return new Map(rows.map(({ value, count }) => [value, count]));
}

function toRecord(row: LookAlikeRow, visible: VisibleSources): LookAlikeRecord {
  const { signs, sources, ...resemblance } = detailsOf(row);
  return {
    ...row,
    ...resemblance,
    likely: row.likely === 1,
    reached: signs.some(({ sign }) => sign === 'reached'),
    signs: signs.map((sign) => ({ ...sign, at: toIsoTime(sign.at) })),
    firstSeen: toIsoTime(row.firstSeen),
    lastSeen: toIsoTime(row.lastSeen),
    sources: sources.length > 0 ? visible.namesOf(sources) : [OWN_SEARCH],
  };
}

export async function listLookAlikes(
  services: Services,
  tenantId: number,
  input: Parsed<'GET /api/v1/look-alikes'>,
): Promise<Output<'GET /api/v1/look-alikes'>> {
  const { page, size, sort, order, state, resembles, sign } = input;
  const db = services.workspace;
  const watched = await watchedNames(db, tenantId);
  // Asked first, so that rows which were read too early never pass for complete.
  const pending = await isPending(services, tenantId, watched);

  let query = shown(db, tenantId);
  if (input.name) query = query.where('name', '=', input.name.text);
  if (state) query = query.where('state', '=', state);
  if (resembles) query = query.where('resembles', '=', resembles.toLowerCase());
  if (sign) {
    query = query.where(
      sql<SqlBool>`${sign} in (select value ->> 'sign' from json_each(details, '$.signs'))`,
    );
  }
  if (input.filter) {
    const text = refang(input.filter).toLowerCase();
    query = query.where(({ or }) => or([contains('name', text), contains('unicodeName', text)]));
  }

  const rows = await query
    .selectAll()
    .orderBy(sort, order)
    .orderBy('score', 'desc')
    .orderBy('key')
    .limit(size)
    .offset(page * size)
    .execute();

  const visible = await visibleSources(db, tenantId);
  const sensors = sensorsOf(visible, tenantId).only(({ contacts }) => contacts);
  const coverageOf = await loadLogCoverage(services.sightings, sensors);
  const byState = await countsBy(db, tenantId, 'state');
  const counts = LOOK_ALIKE_STATES.map((each) => [each, byState.get(each) ?? 0]);
  return {
    total: await countRows(query),
    results: rows.map((row) => toRecord(row, visible)),
    pending,
    counts: Object.fromEntries(counts) as Record<LookAlikeState, number>,
    watching: watched.length,
    reachChecked: coverageOf('domain').isChecked,
  };
}
