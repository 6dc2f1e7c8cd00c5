import { CompiledQuery, type Selectable } from 'kysely';
import type { Classification } from '#contract/terms/classification.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { loadSameHashes } from '#server/modules/certificates/hashes.ts';
import { audit, describeTargets } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { type Bit, bit, chunksOf, oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceTables } from '#server/platform/db/tables.ts';
import { errorCode } from '#server/platform/errors.ts';
import type { Services } from '#server/platform/services.ts';
import { requestCatchUp } from '#server/store/followers.ts';

export type Flag = 'everCompromised' | 'dynamicDns' | 'sinkhole';

export interface ValueTag {
  tag: string;
  creator: string;
  createdAt: number;
}

/** What a tenant's analysts have said about a value. A null flag is one that nobody has set. */
export interface Judgement extends Record<Flag, boolean | null> {
  classification: Classification;
  classifiedBy: string | null;
  classifiedAt: number | null;
  tags: ValueTag[];
}

type WorkspaceRow<Table extends keyof WorkspaceTables> = Selectable<WorkspaceTables[Table]>;

/** Written out, because every lookup runs both and building them took longer than running them. */
function ofValues(table: 'verdicts' | 'valueTags', tenantAndValues: unknown[]): CompiledQuery {
  const text = `select * from ${table} where tenantId = ? and value in (select value from json_each(?))`;
  return CompiledQuery.raw(text, tenantAndValues);
}

/** Several rows are those of one certificate's hashes. The latest word on each field stands. */
function toJudgement(rows: WorkspaceRow<'verdicts'>[], tags: ValueTag[]): Judgement {
  const newestFirst = rows.toSorted(
    (a, b) => b.updatedAt - a.updatedAt || (a.value < b.value ? -1 : 1),
  );
  function flag(name: Flag): boolean | null {
    const row = newestFirst.find((each) => each[name] !== null);
    return row ? row[name] === 1 : null;
  }
  const byTag = groupBy(tags, ({ tag }) => tag);
  const classified = newestFirst.find((row) => row.classification);
  return {
    classification: classified?.classification ?? '',
    classifiedBy: classified?.classifiedBy ?? null,
    classifiedAt: classified?.classifiedAt ?? null,
    everCompromised: flag('everCompromised'),
    dynamicDns: flag('dynamicDns'),
    sinkhole: flag('sinkhole'),
    tags: [...byTag.values()].map(([first]) => first).sort((a, b) => (a.tag < b.tag ? -1 : 1)),
  };
}

const UNJUDGED = toJudgement([], []);

/** Reads many values at once, by their normal text, and returns a way to look each one up. */
export async function loadJudgements(
  services: Services,
  tenantId: number,
  values: readonly string[],
  { evenIfStoreIsAway = false } = {},
): Promise<(value: string) => Judgement> {
  if (values.length === 0) return () => UNJUDGED;
  const sameAs = await loadSameHashes(services, tenantId, values).catch((error: unknown) => {
    if (!evenIfStoreIsAway || errorCode(error) !== 'unavailable') throw error;
    return (value: string) => [value];
  });
  const chosen = [tenantId, JSON.stringify(values.flatMap(sameAs))];
  const db = services.workspace;
  const rows = await db.executeQuery<WorkspaceRow<'verdicts'>>(ofValues('verdicts', chosen));
  const tags = await db.executeQuery<WorkspaceRow<'valueTags'>>(ofValues('valueTags', chosen));
  const rowsOf = groupBy(rows.rows, ({ value }) => value);
  const tagsOf = groupBy(tags.rows, ({ value }) => value);

  return (value) => {
    const texts = sameAs(value);
    if (!texts.some((text) => rowsOf.has(text) || tagsOf.has(text))) return UNJUDGED;
    const tagged = texts.flatMap((text) => tagsOf.get(text) ?? []);
    return toJudgement(
      texts.flatMap((text) => rowsOf.get(text) ?? []),
      tagged.sort((a, b) => a.createdAt - b.createdAt),
    );
  };
}

/** The two fields that stand beside a value in any table. */
export function verdictFields(judgement: Judgement): {
  classification: Classification;
  tags: string[];
} {
  return { classification: judgement.classification, tags: judgement.tags.map(({ tag }) => tag) };
}

function toColumns(judgement: Judgement) {
  const { classification, classifiedBy, classifiedAt, everCompromised, dynamicDns, sinkhole } =
    judgement;
  const stored = (flag: boolean | null): Bit | null => (flag === null ? null : bit(flag));
  return {
    classification,
    classifiedBy,
    classifiedAt,
    everCompromised: stored(everCompromised),
    dynamicDns: stored(dynamicDns),
    sinkhole: stored(sinkhole),
  };
}

export type VerdictChange = { classification: Classification } | { flag: Flag; status: boolean };

export async function setVerdict(
  services: Services,
  actor: Actor,
  values: readonly string[],
  change: VerdictChange,
): Promise<void> {
  const isFlag = 'flag' in change;
  const sameAs = await loadSameHashes(services, actor.tenantId, values);
  const certificates = values.filter((value) => sameAs(value).length > 1);
  const judgementOf = await loadJudgements(services, actor.tenantId, certificates);

  await services.workspace.transaction().execute(async (db) => {
    // Lists follow verdicts by their time, so it is taken in the order in which they are stored.
    const [by, at] = [actor.username, Date.now()];
    const field = isFlag
      ? { [change.flag]: bit(change.status) }
      : { ...change, classifiedBy: by, classifiedAt: at };
    const changed = { ...field, updatedBy: by, updatedAt: at };
    for (const chunk of chunksOf(values)) {
      await db
        .insertInto('verdicts')
        .values(chunk.map((value) => ({ tenantId: actor.tenantId, value, ...changed })))
        .onConflict((existing) => existing.doUpdateSet(changed))
        .execute();
    }
    // All the rows of a certificate come to say the same, so that no earlier word comes back.
    for (const hash of certificates) {
      await db
        .updateTable('verdicts')
        .set({ ...toColumns(judgementOf(hash)), ...changed })
        .where('tenantId', '=', actor.tenantId)
        .where(oneOf('value', sameAs(hash)))
        .execute();
    }
    // The rank of a match follows the classification of its value.
    if (!isFlag) await requestCatchUp(db);
    await audit(db, actor, {
      action: isFlag ? 'value.flag' : 'value.classify',
      target: describeTargets(values),
      detail: isFlag ? `${change.flag}: ${change.status}` : change.classification || 'unclassified',
    });
  });
}

/** Every value that an analyst has classified as non-malicious. */
export async function clearedValues(services: Services, tenantId: number): Promise<string[]> {
  const rows = await services.workspace
    .selectFrom('verdicts')
    .select('value')
    .where((where) => where.and({ tenantId, classification: 'non_malicious' }))
    .execute();
  return rows.map(({ value }) => value);
}

/** When the tenant last classified or unclassified anything. */
export async function lastClassifiedAt(services: Services, tenantId: number): Promise<number> {
  const { at } = await services.workspace
    .selectFrom('verdicts')
    .select(({ fn }) => fn.max('classifiedAt').as('at'))
    .where('tenantId', '=', tenantId)
    .executeTakeFirstOrThrow();
  return at ?? 0;
}

/** The values whose classification was set or taken back after this time. */
export async function classifiedSince(
  services: Services,
  tenantId: number,
  time: number,
): Promise<string[]> {
  const rows = await services.workspace
    .selectFrom('verdicts')
    .select('value')
    .where('tenantId', '=', tenantId)
    .where('classifiedAt', '>', time)
    .execute();
  return rows.map(({ value }) => value);
}

/** Differs after one of these tags is given to a value or taken from it. */
export function tagsStamp(services: Services, tenantId: number, tags: string[]): Promise<object> {
  return services.workspace
    .selectFrom('valueTags')
    .select(({ fn }) => [fn.countAll().as('count'), fn.max('createdAt').as('latest')])
    .where('tenantId', '=', tenantId)
    .where(oneOf('tag', tags))
    .executeTakeFirstOrThrow();
}

export type TagChange = 'add' | 'replace' | 'remove';

/** A row a tag, so that two people who add tags at once both keep theirs. */
export async function changeTags(
  services: Services,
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

  const sameAs = await loadSameHashes(services, tenantId, values);

  await services.workspace.transaction().execute(async (db) => {
    if (change !== 'add') {
      await db
        .deleteFrom('valueTags')
        .where('tenantId', '=', tenantId)
        .where(oneOf('value', values.flatMap(sameAs)))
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
