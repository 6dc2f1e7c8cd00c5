import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { Output } from '#contract/routes.ts';
import type { ImportEffect } from '#contract/routes/data/preview.ts';
import { countRows } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';

type ImportRow = Selectable<WorkspaceTables['imports']>;

/** When an import ran, for whom, and where it wrote. */
export interface ImportScope {
  tenantId: number;
  sources: number[];
  start: number;
  /** Its own data was stored by then. */
  finished: number;
  /** All that follows from it, or from its whole command, had been worked out by then. */
  end: number;
  /** Other files of its command were worked out with it, so time alone cannot tell their effects. */
  isShared: boolean;
  /** Its assets, findings and look-alikes were worked out with a deletion's, and cannot be told apart. */
  wasLeftOut: boolean;
}

declare module '#server/platform/module.ts' {
  interface Module {
    /** What the module added, closed or raised while an import ran, for that import's page. */
    effectsOf?(services: Services, scope: ImportScope): Promise<ImportEffect[]>;
  }
}

const MOST_LISTED = 20;

type Item = ImportEffect['items'][number];

/** Counts the rows of a query, and describes the first few. */
export async function listEffect<Tables, Name extends keyof Tables, Row extends object>(
  kind: Pick<ImportEffect, 'change' | 'what'>,
  query: SelectQueryBuilder<Tables, Name, Row>,
  describe: (row: Row) => Item | Promise<Item>,
): Promise<ImportEffect> {
  const rows = (await query.limit(MOST_LISTED).execute()) as Row[];
  const items = await Promise.all(rows.map(async (row) => describe(row)));
  return { ...kind, total: await countRows(query.clearSelect()), items };
}

async function scopeOf(db: WorkspaceDb, row: ImportRow): Promise<ImportScope> {
  const ofBatch = db.selectFrom('imports').where('batch', '=', row.batch);
  const finished = row.finishedAt ?? Date.now();
  return {
    tenantId: row.tenantId,
    sources: JSON.parse(row.sources) as number[],
    start: row.startedAt ?? row.createdAt,
    finished,
    end: row.settledAt ?? finished,
    isShared: row.settledAt !== null && (await countRows(ofBatch)) > 1,
    wasLeftOut: row.leftOutUntil !== null,
  };
}

export async function effectsOf(
  services: Services,
  row: ImportRow,
): Promise<Output<'GET /api/v1/imports/:id/effects'>> {
  if (row.state === 'undone' || row.days) return { results: [], shared: false, partial: false };
  const scope = await scopeOf(services.workspace, row);
  const effects: ImportEffect[] = [];
  for (const module of services.modules) {
    effects.push(...((await module.effectsOf?.(services, scope)) ?? []));
  }
  const untold = scope.wasLeftOut ? ['asset', 'finding'] : [];
  const results = effects.filter(({ total, what }) => total > 0 && !untold.includes(what));
  return { results, shared: scope.isShared, partial: scope.wasLeftOut };
}
