// Hostile is the name's classification as malicious, so lists, verdicts and this page always agree.
import type { Classification } from '#contract/terms/classification.ts';
import type { LookAlikeState } from '#contract/terms/look-alikes.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { loadJudgements, setVerdict } from '#server/modules/lookup/judgements.ts';
import { audit, describeTargets } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { notFound } from '#server/platform/errors.ts';
import type { Services } from '#server/platform/services.ts';
import { entriesFor } from '#server/records/innocent/innocence.ts';
import { nameKey } from '#server/records/keys.ts';
import type { LookAlikeRow } from './tables.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** Runs in the transaction in which these look-alikes took a state from an analyst's mark. */
    onLookAlikesMarked?(
      db: WorkspaceDb,
      actor: Actor,
      marked: { names: string[]; state: LookAlikeState },
    ): Promise<void>;
  }
}

type Placed = Pick<LookAlikeRow, 'name' | 'site'>;
type Standing = Pick<LookAlikeRow, 'state' | 'markedOn' | 'markedBy'>;

/** What analysts have said of these names and their parents. */
async function loadOpinions(services: Services, tenantId: number, rows: readonly Placed[]) {
  const names = [...new Set(rows.flatMap(({ name }) => entriesFor(name)))];
  const marks = await services.workspace
    .selectFrom('lookAlikeMarks')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .where(oneOf('name', names))
    .execute();
  return {
    marks: new Map(marks.map((mark) => [mark.name, mark])),
    judgementOf: await loadJudgements(services, tenantId, names),
  };
}

/** Returns a way to find each name's state: the nearest word on it or a parent stands. */
export async function loadStates(
  services: Services,
  tenantId: number,
  rows: readonly Placed[],
): Promise<(row: Placed) => Standing> {
  const { marks, judgementOf } = await loadOpinions(services, tenantId, rows);
  return ({ name, site }) => {
    for (const markedOn of entriesFor(name)) {
      const { classification, classifiedBy: markedBy } = judgementOf(markedOn);
      const mark = marks.get(markedOn);
      if (classification === 'malicious') return { state: 'hostile', markedOn, markedBy };
      if (mark && mark.state !== 'hostile') {
        return { state: mark.state, markedOn, markedBy: mark.markedBy };
      }
      // That a platform is cleared says nothing of its tenants.
      if (classification === 'non_malicious' && markedOn.length >= site.length) {
        return { state: 'harmless', markedOn, markedBy };
      }
    }
    return { state: 'new', markedOn: null, markedBy: null };
  };
}

/** Brings the states under these registered domains up to date. Returns the rows that changed. */
export async function restate(services: Services, tenantId: number, domains: readonly string[]) {
  const rows = await services.workspace
    .selectFrom('lookAlikes')
    .select(['key', 'name', 'site', 'state', 'markedOn', 'markedBy'])
    .where('tenantId', '=', tenantId)
    .where(oneOf('domain', domains))
    .execute();
  const stateOf = await loadStates(services, tenantId, rows);
  const changed = rows.flatMap((row) => {
    const now = stateOf(row);
    const isSame =
      now.state === row.state && now.markedOn === row.markedOn && now.markedBy === row.markedBy;
    return isSame ? [] : [{ ...row, ...now }];
  });

  for (const some of chunksOf(changed)) {
    await services.workspace.transaction().execute(async (db) => {
      for (const { key, state, markedOn, markedBy } of some) {
        await db
          .updateTable('lookAlikes')
          .set({ state, markedOn, markedBy })
          .where((where) => where.and({ tenantId, key }))
          .execute();
      }
    });
  }
  return changed;
}

/** How each name is classified now, would be without our marks, and is to be with this one. */
async function planMarks(
  services: Services,
  tenantId: number,
  rows: Placed[],
  state: LookAlikeState,
) {
  const { marks, judgementOf } = await loadOpinions(services, tenantId, rows);
  const marking = new Set(rows.map(({ name }) => name));
  const staysHostile = (name: string): boolean =>
    !marking.has(name) && judgementOf(name).classification === 'malicious';

  return rows.map(({ name }) => {
    const now = judgementOf(name).classification;
    const mark = marks.get(name);
    const before = mark?.after === now ? mark.before : now;

    let after: Classification = before === 'malicious' ? '' : before;
    if (state === 'hostile') after = 'malicious';
    // A list blocks all that lies under a hostile name, unless it is cleared.
    else if (state !== 'new' && entriesFor(name).some(staysHostile)) after = 'non_malicious';
    else if (state === 'new' && !mark && before === 'non_malicious') after = '';
    return { name, now, before, after };
  });
}

export async function requireLookAlikes(
  db: WorkspaceDb,
  tenantId: number,
  names: readonly string[],
) {
  const keys = names.flatMap((name) => nameKey(name) ?? []);
  const rows = await db
    .selectFrom('lookAlikes')
    .selectAll()
    .where((where) => where.and({ tenantId, hidden: 0 }))
    .where(oneOf('key', keys))
    .execute();
  const known = new Set(rows.map(({ name }) => name));
  const unknown = names.findIndex((name) => !known.has(name));
  if (unknown >= 0) {
    throw notFound(names.length > 1 ? `Look-alike ${unknown + 1} of the list` : 'The look-alike');
  }
  return rows;
}

/** `new` takes a mark back, and gives the name the classification that it had. Returns how many. */
export async function markLookAlikes(
  services: Services,
  actor: Actor,
  names: readonly string[],
  state: LookAlikeState,
): Promise<number> {
  const { workspace, modules } = services;
  const { tenantId, username: markedBy } = actor;
  const rows = await requireLookAlikes(workspace, tenantId, names);
  const plans = await planMarks(services, tenantId, rows, state);

  await workspace.transaction().execute(async (db) => {
    const marks = db.deleteFrom('lookAlikeMarks').where('tenantId', '=', tenantId);
    await marks.where(oneOf('name', names)).execute();
    if (state !== 'new') {
      const made = plans.map(({ name, before, after }) => ({
        tenantId,
        name,
        state,
        markedBy,
        before,
        after,
      }));
      for (const some of chunksOf(made)) {
        await db.insertInto('lookAlikeMarks').values(some).execute();
      }
    }
    await audit(db, actor, {
      action: 'look-alike.mark',
      target: describeTargets(names),
      detail: state,
    });
  });

  const reclassified = plans.filter(({ now, after }) => now !== after);
  for (const [classification, some] of groupBy(reclassified, ({ after }) => after)) {
    await setVerdict(
      services,
      actor,
      some.map(({ name }) => name),
      { classification },
    );
  }

  const changed = await restate(services, tenantId, [...new Set(rows.map(({ domain }) => domain))]);
  const marked = {
    state,
    names: changed.filter((row) => row.state === state).map(({ name }) => name),
  };
  await workspace.transaction().execute(async (db) => {
    for (const module of modules) await module.onLookAlikesMarked?.(db, actor, marked);
  });
  return rows.length;
}
