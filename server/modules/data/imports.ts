import { type Selectable, sql } from 'kysely';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import type { LogSettings } from '#contract/routes/data/log-reading.ts';
import type { Vantage } from '#contract/terms/sources.ts';
import { toIsoTime } from '#contract/time.ts';
import type { Importer } from '#server/importers/importer.ts';
import { mapped } from '#server/importers/mapped/mapped.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { withLock } from '#server/platform/db/lock.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { errorMessage, invalid } from '#server/platform/errors.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { logError } from '#server/platform/log.ts';
import type { Services } from '#server/platform/services.ts';
import { catchUpAtOnce, requestCatchUp } from '#server/store/followers.ts';
import type { InputFile } from '#server/store/ingest/content.ts';
import { importFileOrArchive } from '#server/store/ingest/import-archive.ts';
import {
  emptyAccount,
  type ImportAccount,
  type ImportRequest,
} from '#server/store/ingest/import-file.ts';
import { requireVantage } from '#server/store/sources/fit.ts';
import { ensureSource } from '#server/store/sources/sources.ts';
import { sourceThatMaps } from './mappings.ts';
import { declaredTargets } from './scan-targets.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** The name of the source that holds an imported list. Throws if the tenant has no such list. */
    sourceOfList?(services: Services, tenantId: number, guid: string): Promise<string>;
  }
}

export interface ImportOptions extends LogSettings {
  /** The guid of the list that the file is a new edition of. */
  editionOf?: string;
  source?: string;
  format?: string;
  vantage?: Vantage;
  contacts?: boolean;
  demo?: boolean;
  batch?: string;
  /** Whether to bring back what was undone. Unless it is given, all but logs do. */
  restore?: boolean;
  /** The scan covered the hosts in its file, and the `targets`. */
  complete?: boolean;
  targets?: string;
}

const LIST_FORMAT = 'indicator-list';
const FOLLOWS_LATER =
  'Other data was being deleted, so assets, findings, look-alikes and the list of machines follow once that has ended.';

export function toImportRecord(row: Selectable<WorkspaceTables['imports']>): ImportRecord {
  return {
    // An account from an earlier version lacks the newer counts.
    ...emptyAccount(),
    ...(JSON.parse(row.account) as ImportAccount),
    id: row.id,
    file: row.file,
    state: row.state,
    createdBy: row.createdBy,
    createdAt: toIsoTime(row.createdAt),
    finishedAt: isoOrNull(row.finishedAt),
    batch: row.batch,
    undoable: row.undoable === 1 && row.finishedAt !== null && row.state !== 'undoing',
    undoneAt: isoOrNull(row.undoneAt),
  };
}

export async function readImports(db: WorkspaceDb, ids: number[]): Promise<ImportRecord[]> {
  const rows = await db.selectFrom('imports').selectAll().where(oneOf('id', ids)).execute();
  return rows.map(toImportRecord);
}

/** Lists a file as waiting, and returns the import's id. */
export async function recordImport(
  db: WorkspaceDb,
  actor: Actor,
  { file, source, upload, batch }: ImportOptions & { file: string; upload?: string },
): Promise<number> {
  await audit(db, actor, { action: 'file.import', target: file });
  const { id } = await db
    .insertInto('imports')
    .values({
      tenantId: actor.tenantId,
      file,
      upload,
      batch,
      undoable: 1,
      state: 'queued',
      account: JSON.stringify({ ...emptyAccount(), source: source ?? null }),
      createdBy: actor.username,
      createdAt: Date.now(),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

/** Takes someone's imports off the list. What they stored stays. */
export async function forgetImportsBy(
  db: WorkspaceDb,
  { tenantId, username }: Actor,
): Promise<void> {
  await db
    .deleteFrom('imports')
    .where((where) => where.and({ tenantId, createdBy: username }))
    .execute();
}

/** Returns whether the import is still wanted. */
export async function saveAccount(
  db: WorkspaceDb,
  id: number,
  account: ImportAccount,
): Promise<boolean> {
  const { state } = account;
  const finishedAt = state === 'running' ? null : Date.now();
  const row = await db
    .updateTable('imports')
    .set({ state, account: JSON.stringify(account), finishedAt })
    .where('id', '=', id)
    .returning('cancelRequested')
    .executeTakeFirst();
  return row?.cancelRequested === 0;
}

/** Ends imports that nothing will finish, and says so. */
export async function failImports(db: WorkspaceDb, ids: number[], reason: string): Promise<void> {
  for (const record of await readImports(db, ids)) {
    const error = `${reason} What was stored stays, and importing the file again adds only the rest.`;
    await saveAccount(db, record.id, { ...record, state: 'failed', error });
  }
}

/** Only for the holder of the import lock, who knows that no command is importing. */
export async function failAbandonedImports(db: WorkspaceDb): Promise<void> {
  const abandoned = await db
    .selectFrom('imports')
    .select('id')
    .where('state', 'in', ['queued', 'running'])
    .where('upload', 'is', null)
    .execute();
  await failImports(
    db,
    abandoned.map(({ id }) => id),
    'The import was interrupted.',
  );
}

export interface ImportRun {
  actor: Actor;
  input: InputFile;
  options: ImportOptions;
  /** Of an import that is already listed. */
  id?: number;
  /** The caller imports more files, and brings derived data up to date after the last. */
  deferCatchUp?: boolean;
  onProgress?(account: ImportAccount): void;
}

/** Brings matches, findings and alerts up to date. Returns a warning if that failed. */
async function catchUpAfterImport(
  services: Services,
  which: { id: number } | { batch: string },
): Promise<string[]> {
  try {
    if (await catchUpAtOnce(services, { isForImport: true })) return [];
    const imports = services.workspace.updateTable('imports').where((where) => where.and(which));
    await imports.set({ leftOutUntil: Date.now() }).execute();
    return [FOLLOWS_LATER];
  } catch (error) {
    logError('Derived data could not be brought up to date', error);
    await requestCatchUp(services.workspace);
    return [
      `The data is stored, but what follows from it is not yet updated: ${errorMessage(error)}`,
    ];
  }
}

/** An edition goes where its list is. */
export async function chooseSource(
  services: Services,
  { actor, options }: ImportRun,
  importer: Importer,
) {
  const { editionOf, source, demo } = options;
  if (!editionOf) return (demo ? 'demo-' : '') + (source ?? importer.source.name);
  if (importer.name !== LIST_FORMAT) throw invalid('Only an indicator list has editions.');

  const holder = services.modules.find((module) => module.sourceOfList);
  const name = (await holder?.sourceOfList?.(services, actor.tenantId, editionOf)) ?? '';
  if (!source || source.toLowerCase() === name.toLowerCase()) return name;
  throw invalid(`The earlier edition is in the source ${name}, not in ${source}.`);
}

/** How a file is read, for an import and for its preview alike. */
export function readingOf(
  { workspace }: Services,
  { actor, input, options }: ImportRun,
): Omit<ImportRequest, 'sourceFor' | 'onProgress'> {
  const { editionOf, timeZone, dateOrder, columns, source = mapped.source.name } = options;
  return {
    input: {
      ...input,
      follows: editionOf || options.source ? { article: editionOf } : undefined,
      completeFor: declaredTargets(options),
    },
    format: options.format ?? (editionOf && LIST_FORMAT),
    async formatFor(head) {
      const isMapped = columns ?? (await sourceThatMaps(workspace, actor.tenantId, head, source));
      return isMapped ? mapped.name : undefined;
    },
    settings: { timeZone, dateOrder, columns },
    contacts: options.contacts ?? true,
    restores: ({ source }) => options.restore ?? source.kind !== 'sensor',
  };
}

/** Brings derived data up to date after a batch whose imports put that off. Returns any warning. */
export async function catchUpAfterBatch(services: Services, batch: string): Promise<string[]> {
  const warnings = await catchUpAfterImport(services, { batch });
  const imports = services.workspace.updateTable('imports').where('batch', '=', batch);
  await imports.set({ settledAt: Date.now() }).execute();
  return warnings;
}

/** Imports one file and lists it on the data page. Imports take turns, across processes too. */
export function runImport(
  services: Services,
  run: ImportRun,
): Promise<ImportAccount & { id: number }> {
  const { workspace } = services;
  const { actor, input, options } = run;

  return withLock(services.config.dataDir, 'import', async () => {
    await failAbandonedImports(workspace);
    const id =
      run.id ?? (await recordImport(workspace, actor, { file: input.name, batch: options.batch }));
    const row = workspace.updateTable('imports').where('id', '=', id);
    // After a restart it goes on from where it was.
    const started = await row
      .set({ state: 'running', startedAt: sql`coalesce(startedAt, ${Date.now()})` })
      .returning('sources')
      .executeTakeFirstOrThrow();
    const sources = new Set(JSON.parse(started.sources) as number[]);

    const account = await importFileOrArchive(services, {
      ...readingOf(services, run),
      importId: id,
      async sourceFor(importer) {
        const { vantage, demo } = options;
        const name = await chooseSource(services, run, importer);
        const target = await ensureSource(workspace, {
          tenantId: actor.tenantId,
          name,
          kind: importer.source.kind,
          vantage,
          demo,
        });
        requireVantage(target, vantage);
        if (!sources.has(target.id)) {
          await row.set({ sources: JSON.stringify([...sources.add(target.id)]) }).execute();
        }
        return target;
      },
      onProgress(progress) {
        run.onProgress?.(progress);
        return saveAccount(workspace, id, progress);
      },
    });
    if (!run.deferCatchUp) account.warnings.push(...(await catchUpAfterImport(services, { id })));
    await saveAccount(workspace, id, account);
    return { id, ...account };
  });
}
