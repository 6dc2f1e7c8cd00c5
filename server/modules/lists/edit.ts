import { randomUUID } from 'node:crypto';
import type { NotNull } from 'kysely';
import { DEFAULT_RULE, type ListRule, listRule } from '#contract/routes/intel/list-rule.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { audit, describeTargets } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { hashToken, newToken } from '#server/platform/auth/secrets.ts';
import { bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, invalid } from '#server/platform/errors.ts';
import { sealSecret } from '#server/platform/outbound/secrets.ts';
import type { Services } from '#server/platform/services.ts';
import { markStale, requestRefresh } from './building/refresh.ts';
import { placeText } from './building/team-input.ts';
import { entriesOf } from './entries.ts';
import { findList, type List } from './lists.ts';
import { originsOf } from './records.ts';

type Edit = Partial<ListRule> & { name?: string };

/** A rule with some fields replaced. What it newly draws on must exist, and be the whole team's. */
export async function editedRule(
  services: Services,
  actor: Actor,
  before: ListRule,
  edit: Edit,
): Promise<ListRule> {
  const rule = listRule.parse({ ...before, ...edit });
  for (const { kind, id, name } of await originsOf(await intelViewOf(services, actor), rule)) {
    if (name !== null || before[kind].map(String).includes(id)) continue;
    const hint = kind === 'projects' ? ' A list cannot draw on a personal project.' : '';
    throw invalid(`${id} is not among your organization’s ${kind}.${hint}`, kind);
  }
  return rule;
}

async function checkNameIsFree(db: WorkspaceDb, { tenantId }: Actor, name: string, id = 0) {
  const others = db.selectFrom('lists').select('id').where('id', '!=', id);
  const taken = await others.where((where) => where.and({ tenantId, name })).executeTakeFirst();
  if (taken) throw conflict(`There is already a list named "${name}".`, 'name');
}

function newSecret({ config }: Services) {
  const secret = newToken();
  return { secretHash: hashToken(secret), sealedSecret: sealSecret(config.dataDir, secret) };
}

/** The parts of a stored rule that are set, for the audit log. */
function describeRule(rule: string): string {
  return Object.entries(JSON.parse(rule) as List['rule'])
    .map(([part, value]) => [part, [value].flat().join(', ')])
    .filter(([, value]) => value !== '')
    .map(([part, value]) => `${part}: ${value}`)
    .join('; ');
}

export async function createList(
  services: Services,
  actor: Actor,
  { name, ...edit }: Edit & { name: string },
  { isDemo = false } = {},
): Promise<List> {
  const rule = JSON.stringify(await editedRule(services, actor, DEFAULT_RULE, edit));
  const row = {
    guid: randomUUID(),
    tenantId: actor.tenantId,
    name,
    rule,
    ...newSecret(services),
    createdBy: actor.username,
    createdAt: Date.now(),
    demo: bit(isDemo),
  };
  return services.workspace.transaction().execute(async (db) => {
    await checkNameIsFree(db, actor, name);
    await db.insertInto('lists').values(row).execute();
    const list = await findList(db, actor, row.guid);
    await audit(db, actor, { action: 'list.create', target: name, detail: describeRule(rule) });
    await requestRefresh(db, list.id);
    return list;
  });
}

export async function changeList(services: Services, actor: Actor, list: List, edit: Edit) {
  const name = edit.name ?? list.name;
  const rule = JSON.stringify(await editedRule(services, actor, list.rule, edit));
  const unbuilt = rule !== JSON.stringify(list.rule) && { builtRule: null, sweptTo: null };
  await services.workspace.transaction().execute(async (db) => {
    await checkNameIsFree(db, actor, name, list.id);
    await db
      .updateTable('lists')
      .set({ name, rule, ...unbuilt })
      .where('id', '=', list.id)
      .execute();
    await audit(db, actor, { action: 'list.change', target: name, detail: describeRule(rule) });
    await requestRefresh(db, list.id);
  });
}

export async function replaceSecret(services: Services, actor: Actor, list: List): Promise<void> {
  await services.workspace.transaction().execute(async (db) => {
    await db.updateTable('lists').set(newSecret(services)).where('id', '=', list.id).execute();
    await audit(db, actor, { action: 'list.replace-secret', target: list.name });
  });
}

/** Releases values that a list holds back, or with `false` takes their release back. */
export async function setReleased(
  workspace: WorkspaceDb,
  actor: Actor,
  list: List,
  texts: string[],
  isReleased: boolean,
): Promise<void> {
  const placed = texts.flatMap((text) => placeText(text) ?? []);
  const values = texts.map((text) => placeText(text)?.value ?? text);
  await workspace.transaction().execute(async (db) => {
    const held = entriesOf(db, list.id)
      .select(['key', 'value', 'hold'])
      .where('hold', 'is not', null);
    const entries = await held
      .$narrowType<{ hold: NotNull }>()
      .where(
        oneOf(
          'key',
          placed.map(({ key }) => key),
        ),
      )
      .where(oneOf('value', values))
      .execute();
    const found = new Set(entries.map(({ value }) => value));
    const missing = values.find((value) => !found.has(value));
    if (isReleased && missing) throw invalid(`The list does not hold ${missing} back.`, 'values');

    const listId = list.id;
    await db
      .deleteFrom('listReleases')
      .where('listId', '=', listId)
      .where(oneOf('value', values))
      .execute();
    for (const some of chunksOf(isReleased ? entries : [])) {
      const rows = some.map(({ value, hold }) => ({
        listId,
        value,
        hold,
        releasedBy: actor.username,
      }));
      await db.insertInto('listReleases').values(rows).execute();
    }
    const action = isReleased ? 'list.release' : 'list.hold';
    await audit(db, actor, { action, target: describeTargets(values), detail: list.name });
    await markStale(
      db,
      listId,
      placed.map(({ key }) => key),
    );
  });
}
