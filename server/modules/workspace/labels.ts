import { type Selectable, sql } from 'kysely';
import type { LabelKind } from '#contract/terms/labels.ts';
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

/** All labels as a subquery named `labels`, for a module to join with what carries them. */
export const ALL_LABELS = sql<Label>`(select * from labels)`.as('labels');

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
