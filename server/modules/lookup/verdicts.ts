import { CompiledQuery, type Selectable } from 'kysely';
import type { Classification } from '#contract/terms/classification.ts';
import { audit, describeTargets } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';

export type Flag = 'everCompromised' | 'dynamicDns' | 'sinkhole';

export interface ValueTag {
  tag: string;
  creator: string;
  createdAt: number;
}

/** What a tenant has said about a value. A null flag is one that nobody has set. */
export interface Verdict extends Record<Flag, boolean | null> {
  classification: Classification;
  tags: ValueTag[];
}

const NO_VERDICT: Verdict = {
  classification: '',
  everCompromised: null,
  dynamicDns: null,
  sinkhole: null,
  tags: [],
};

const toFlag = (stored: number | null): boolean | null => (stored === null ? null : stored === 1);

type WorkspaceRow<Table extends keyof WorkspaceTables> = Selectable<WorkspaceTables[Table]>;

/** Written out, because every lookup runs both and building them took longer than running them. */
function ofValues(table: 'verdicts' | 'valueTags', tenantAndValues: unknown[]): CompiledQuery {
  const order = table === 'valueTags' ? 'order by value, tag' : '';
  const text = `select * from ${table} where tenantId = ? and value in (select value from json_each(?)) ${order}`;
  return CompiledQuery.raw(text, tenantAndValues);
}

/** Reads many values at once, by their normal text, and returns a way to look each one up. */
export async function loadVerdicts(
  db: WorkspaceDb,
  tenantId: number,
  values: readonly string[],
): Promise<(value: string) => Verdict> {
  const verdicts = new Map<string, Verdict>();
  if (values.length === 0) return () => NO_VERDICT;
  const chosen = [tenantId, JSON.stringify(values)];

  for (const row of (await db.executeQuery<WorkspaceRow<'verdicts'>>(ofValues('verdicts', chosen)))
    .rows) {
    verdicts.set(row.value, {
      classification: row.classification,
      everCompromised: toFlag(row.everCompromised),
      dynamicDns: toFlag(row.dynamicDns),
      sinkhole: toFlag(row.sinkhole),
      tags: [],
    });
  }
  const tags = await db.executeQuery<WorkspaceRow<'valueTags'>>(ofValues('valueTags', chosen));
  for (const { value, tag, creator, createdAt } of tags.rows) {
    const verdict = verdicts.get(value) ?? { ...NO_VERDICT, tags: [] };
    verdict.tags.push({ tag, creator, createdAt });
    verdicts.set(value, verdict);
  }
  return (value) => verdicts.get(value) ?? NO_VERDICT;
}

/** The two fields that stand beside a value in any table. */
export function verdictFields(verdict: Verdict): {
  classification: Classification;
  tags: string[];
} {
  return { classification: verdict.classification, tags: verdict.tags.map(({ tag }) => tag) };
}

export type VerdictChange = { classification: Classification } | { flag: Flag; status: boolean };

export function setVerdict(
  workspace: WorkspaceDb,
  actor: Actor,
  values: readonly string[],
  change: VerdictChange,
): Promise<void> {
  const isFlag = 'flag' in change;
  const field = isFlag ? { [change.flag]: bit(change.status) } : change;
  const changed = { ...field, updatedBy: actor.username, updatedAt: Date.now() };

  return workspace.transaction().execute(async (db) => {
    for (const chunk of chunksOf(values)) {
      await db
        .insertInto('verdicts')
        .values(chunk.map((value) => ({ tenantId: actor.tenantId, value, ...changed })))
        .onConflict((existing) => existing.doUpdateSet(changed))
        .execute();
    }
    await audit(db, actor, {
      action: isFlag ? 'value.flag' : 'value.classify',
      target: describeTargets(values),
      detail: isFlag ? `${change.flag}: ${change.status}` : change.classification || 'unclassified',
    });
  });
}

export type TagChange = 'add' | 'replace' | 'remove';

/** A row a tag, so that two people who add tags at once both keep theirs. */
export function changeTags(
  workspace: WorkspaceDb,
  actor: Actor,
  values: readonly string[],
  change: TagChange,
  tags: readonly string[],
): Promise<void> {
  const { tenantId, username: creator } = actor;
  const createdAt = Date.now();
  const rows = values.flatMap((value) =>
    tags.map((tag) => ({ tenantId, value, tag, creator, createdAt })),
  );

  return workspace.transaction().execute(async (db) => {
    if (change !== 'add') {
      await db
        .deleteFrom('valueTags')
        .where('tenantId', '=', tenantId)
        .where(oneOf('value', values))
        .where('tag', change === 'remove' ? 'in' : 'not in', tags)
        .execute();
    }
    for (const chunk of change === 'remove' ? [] : chunksOf(rows)) {
      await db
        .insertInto('valueTags')
        .values(chunk)
        .onConflict((existing) => existing.doNothing())
        .execute();
    }
    const entry = {
      action: `value.${change}-tags`,
      target: describeTargets(values),
      detail: tags.join(', '),
    };
    await audit(db, actor, entry);
  });
}

export async function valuesTagged(
  services: Services,
  tenantId: number,
  tag: string,
): Promise<string[]> {
  const tagged = services.workspace
    .selectFrom('valueTags')
    .select('value')
    .where((where) => where.and({ tenantId, tag }));
  const rows = await tagged.orderBy('value').execute();
  return rows.map(({ value }) => value);
}
