import {
  LABEL_NOUNS,
  type LabelKind,
  readTagColor,
  TAG_COLORS,
  type TagColor,
  type TagType,
} from '#contract/terms/labels.ts';
import { audit, describeTargets } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Services } from '#server/platform/services.ts';
import { requestCatchUp } from '#server/store/followers.ts';
import { type LabelChoice, LabelIndex } from './label-index.ts';
import { type Label, type LabelRename, listLabels, withUses } from './labels.ts';

// Each edit is one transaction, so a bulk call applies wholly or not at all.

export interface NewLabel {
  name: string;
  type?: TagType;
  color?: string;
  demo?: boolean;
}

function colorOf(name: string, given: string | undefined): TagColor | null {
  if (given === undefined) return null;
  const color = readTagColor(given);
  if (color) return color;
  const allowed = TAG_COLORS.join(', ');
  throw invalid(`The tag "${name}" has the unknown colour "${given}". Use one of ${allowed}.`);
}

async function indexOf(db: WorkspaceDb, actor: Actor, kind: LabelKind): Promise<LabelIndex> {
  return new LabelIndex(kind, await listLabels(db, actor.tenantId, kind));
}

/** Brands are watched for look-alikes. */
async function followBrands(db: WorkspaceDb, kind: LabelKind): Promise<void> {
  if (kind === 'brand') await requestCatchUp(db);
}

const namesOf = (labels: readonly Label[]): string =>
  describeTargets(labels.map(({ name }) => name));

export function createLabels(
  workspace: WorkspaceDb,
  actor: Actor,
  kind: LabelKind,
  items: readonly NewLabel[],
): Promise<Label[]> {
  const now = Date.now();
  const rows = items.map(({ name, type = null, color, demo = false }) => ({
    tenantId: actor.tenantId,
    kind,
    name,
    type,
    color: colorOf(name, color),
    demo: bit(demo),
    createdAt: now,
    updatedAt: now,
  }));
  return workspace.transaction().execute(async (db) => {
    const index = await indexOf(db, actor, kind);
    for (const row of rows) index.claim(row);
    const created: Label[] = [];
    for (const chunk of chunksOf(rows)) {
      created.push(...(await db.insertInto('labels').values(chunk).returningAll().execute()));
    }
    await audit(db, actor, { action: `${kind}.create`, target: namesOf(created) });
    await followBrands(db, kind);
    return created;
  });
}

export function changeLabels(
  { workspace, modules }: Services,
  actor: Actor,
  kind: LabelKind,
  items: readonly (LabelChoice & { changedName: string; color?: string })[],
): Promise<Label[]> {
  return workspace.transaction().execute(async (db) => {
    const index = await indexOf(db, actor, kind);
    const renames: LabelRename[] = [];
    const after = new Map<number, Label>();
    for (const item of items) {
      const label = index.find(item);
      if (after.has(label.id)) {
        throw invalid(`The ${LABEL_NOUNS[kind]} "${label.name}" is listed twice.`);
      }
      const color = colorOf(label.name, item.color) ?? label.color;
      const change = { name: item.changedName, color, updatedAt: Date.now() };
      index.release(label);
      index.claim({ ...label, ...change });
      await db.updateTable('labels').set(change).where('id', '=', label.id).execute();
      renames.push({ before: label, name: change.name });
      after.set(label.id, { ...label, ...change });
    }
    for (const module of modules) await module.onLabelsRenamed?.(db, actor.tenantId, renames);
    const [before, changed] = [renames.map((rename) => rename.before), [...after.values()]];
    const entry = { action: `${kind}.change`, target: namesOf(before), detail: namesOf(changed) };
    await audit(db, actor, entry);
    await followBrands(db, kind);
    return changed;
  });
}

/** Returns the labels with what carried them. Foreign keys take them off those things. */
export function deleteLabels(
  { workspace, modules }: Services,
  actor: Actor,
  kind: LabelKind,
  items: readonly LabelChoice[],
): ReturnType<typeof withUses> {
  return workspace.transaction().execute(async (db) => {
    const index = await indexOf(db, actor, kind);
    const labels = await withUses(db, modules, [...new Set(items.map((item) => index.find(item)))]);
    const ids = labels.map(({ id }) => id);
    await db.deleteFrom('labels').where(oneOf('id', ids)).execute();
    await audit(db, actor, { action: `${kind}.delete`, target: namesOf(labels) });
    // Rules that gave fixes an owner by these labels go with them.
    await requestCatchUp(db);
    return labels;
  });
}
