import { type RawBuilder, type Selectable, sql } from 'kysely';
import type { LabelKind } from '#contract/terms/labels.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import type { Module } from '#server/platform/module.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** What of the module's carries these labels. `db` may be a transaction. */
    labelUses?(db: WorkspaceDb, labelIds: readonly number[]): Promise<LabelUse[]>;
    /** Updates what refers to labels by name, in the transaction that renames them. */
    onLabelsRenamed?(
      db: WorkspaceDb,
      tenantId: number,
      renames: readonly LabelRename[],
    ): Promise<void>;
  }
}

export type Label = Selectable<WorkspaceTables['labels']>;

export interface LabelRename {
  before: Label;
  name: string;
}

/** So many of one sort of thing carry a label. The noun is singular, such as `asset`. */
export interface LabelUse {
  labelId: number;
  noun: string;
  count: number;
}

/** A tenant's labels by name: those of one kind, or all. */
export function listLabels(db: WorkspaceDb, tenantId: number, kind?: LabelKind): Promise<Label[]> {
  const all = db.selectFrom('labels').selectAll().where('tenantId', '=', tenantId).orderBy('name');
  return (kind ? all.where('kind', '=', kind) : all).execute();
}

/** By name. */
export function labelsWithIds(db: WorkspaceDb, ids: readonly number[]): Promise<Label[]> {
  return db.selectFrom('labels').selectAll().where(oneOf('id', ids)).orderBy('name').execute();
}

/** A tenant's labels of one kind, as a subquery of `id` and `name`. */
export function labelsOfKind(
  tenantId: number,
  kind: LabelKind,
): RawBuilder<Pick<Label, 'id' | 'name'>> {
  return sql`(select id, name from labels where tenantId = ${tenantId} and kind = ${kind})`;
}

/** The name or the kind of the label whose id is in a column. */
export function labelField(field: 'name' | 'kind', idColumn: string): RawBuilder<string> {
  return sql`(select ${sql.ref(field)} from labels where labels.id = ${sql.ref(idColumn)})`;
}

/** Asks every module what carries these labels. */
export async function withUses(
  db: WorkspaceDb,
  modules: readonly Module[],
  labels: readonly Label[],
): Promise<(Label & { uses: LabelUse[] })[]> {
  const uses = new Map<number, LabelUse[]>(labels.map(({ id }) => [id, []]));
  for (const module of labels.length > 0 ? modules : []) {
    for (const use of (await module.labelUses?.(db, [...uses.keys()])) ?? []) {
      uses.get(use.labelId)?.push(use);
    }
  }
  return labels.map((label) => ({ ...label, uses: uses.get(label.id) ?? [] }));
}
