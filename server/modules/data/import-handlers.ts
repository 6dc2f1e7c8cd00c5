import { sql } from 'kysely';
import type { dataRoutes, FormatRecord, ImportRecord } from '#contract/routes/data/data.ts';
import { DETECTION_BYTES } from '#contract/terms/sources.ts';
import { type Importer, UnreadableFile } from '#server/importers/importer.ts';
import { mapped } from '#server/importers/mapped/mapped.ts';
import { importers } from '#server/importers/registry.ts';
import type { Caller, Sensor } from '#server/platform/auth/caller.ts';
import { contains, countRows } from '#server/platform/db/sql.ts';
import { conflict, errorMessage, forbidden, invalid, notFound } from '#server/platform/errors.ts';
import { readBody } from '#server/platform/http/read-input.ts';
import type { Handlers } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { isArchive } from '#server/store/ingest/archive.ts';
import { openFile } from '#server/store/ingest/content.ts';
import { chooseImporter, importerNamed } from '#server/store/ingest/detect.ts';
import { findSource } from '#server/store/sources/sources.ts';
import { effectsOf } from './effects.ts';
import { toImportRecord } from './imports.ts';
import { previewColumns, sourceThatMaps } from './mappings.ts';
import { declaredTargets } from './scan-targets.ts';
import { acceptUpload, previewUpload } from './uploads.ts';
import { isUnderWay, waitForImport } from './wait-for-import.ts';

function toFormatRecord({ name, label, howTo, source, hasLocalTimes }: Importer): FormatRecord {
  return { name, label, howTo, source: source.name, kind: source.kind, hasLocalTimes };
}

async function findRow(services: Services, caller: Caller | Sensor, id: number) {
  const row = await services.workspace
    .selectFrom('imports')
    .selectAll()
    .where((where) => where.and({ id, tenantId: caller.tenantId }))
    .executeTakeFirst();
  const isHidden = caller.via === 'sensor' && row?.createdBy !== caller.username;
  if (!row || isHidden) throw notFound(`Import ${id}`);
  return row;
}

export async function findImport(
  services: Services,
  caller: Caller | Sensor,
  id: number,
): Promise<ImportRecord> {
  return toImportRecord(await findRow(services, caller, id));
}

async function sourceOfSensor(services: Services, sensor: Sensor, asked?: string): Promise<string> {
  const source = await findSource(services.workspace, sensor.sourceId);
  if (!source || source.removing) throw forbidden('The source of this key has been removed.');
  if (asked && asked.toLowerCase() !== source.name.toLowerCase()) {
    throw forbidden(`This key imports only into the source ${source.name}.`);
  }
  return source.name;
}

function unlessFailed<Record extends ImportRecord>(record: Record): Record {
  if (record.error) throw invalid(`${record.file}: ${record.error}`);
  return record;
}

export const importHandlers = {
  async 'POST /api/v1/imports'({
    services,
    caller,
    input: { wait, preview, ...options },
    exchange,
  }) {
    try {
      if (options.format) importerNamed(options.format);
    } catch (error) {
      throw invalid(errorMessage(error), 'format');
    }
    // Checked before the file is taken in.
    declaredTargets(options);
    if (caller.via === 'sensor') {
      if (preview) throw forbidden('A preview reads stored data, which a sensor key may not.');
      options.source = await sourceOfSensor(services, caller, options.source);
      options.restore = false;
    }
    if (caller.via === 'session') options.restore ??= true;

    if (preview) {
      exchange.body.socket.setTimeout?.(0);
      return unlessFailed(await previewUpload(services, caller, exchange.body, options));
    }
    const id = await acceptUpload(services, caller, exchange.body, options);
    if (!wait) return findImport(services, caller, id);
    exchange.body.socket.setTimeout?.(0);
    const record = await waitForImport(
      services,
      () => findImport(services, caller, id),
      exchange.body.socket,
    );
    return unlessFailed(record);
  },

  async 'POST /api/v1/imports/detect'({ services, caller, input, exchange }) {
    const bytes = await readBody(exchange.body, DETECTION_BYTES * 4);
    try {
      const { head } = await openFile({ name: input.file, bytes });
      if (isArchive(head)) return { format: null, archive: true, problem: null };
      const complete = head.complete && bytes.length < DETECTION_BYTES;
      const source = await sourceThatMaps(services.workspace, caller.tenantId, {
        ...head,
        complete,
      });
      return {
        format: toFormatRecord(source ? mapped : chooseImporter({ ...head, complete })),
        source: source?.name,
        archive: false,
        problem: null,
      };
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      return { format: null, archive: false, problem: error.message };
    }
  },

  async 'POST /api/v1/imports/columns'({
    services,
    caller,
    input: { file: name, ...given },
    exchange,
  }) {
    const bytes = await readBody(exchange.body, DETECTION_BYTES * 4);
    try {
      const file = await openFile({ name, bytes });
      return await previewColumns(services.workspace, caller.tenantId, file, given);
    } catch (error) {
      throw error instanceof UnreadableFile ? invalid(error.message) : error;
    }
  },

  async 'GET /api/v1/imports'({ services, caller, input }) {
    const { page, size, sort, order, filter, state, ids, batch } = input;
    const all = services.workspace.selectFrom('imports').where('tenantId', '=', caller.tenantId);
    let matching = state ? all.where('state', '=', state) : all;
    if (ids) matching = matching.where('id', 'in', ids);
    if (batch) matching = matching.where('batch', '=', batch);
    if (filter) matching = matching.where(contains('file', filter));
    const isColumn = sort === 'createdAt' || sort === 'file';

    const rows = await matching
      .selectAll()
      .orderBy(isColumn ? sql.ref(sort) : sql`account ->> ${sort}`, order)
      .orderBy('id', order)
      .limit(size)
      .offset(page * size)
      .execute();
    return {
      total: await countRows(matching),
      active: await countRows(all.where('state', 'in', ['queued', 'running', 'undoing'])),
      results: rows.map(toImportRecord),
    };
  },

  'GET /api/v1/imports/:id': ({ services, caller, input }) =>
    findImport(services, caller, input.id),

  'GET /api/v1/imports/:id/effects': async ({ services, caller, input }) =>
    effectsOf(services, await findRow(services, caller, input.id)),

  async 'POST /api/v1/imports/:id/cancel'({ services, caller, input: { id } }) {
    if (!isUnderWay(await findImport(services, caller, id))) {
      throw conflict('This import has already ended.');
    }
    const row = services.workspace.updateTable('imports').where('id', '=', id);
    await row.set({ cancelRequested: 1 }).execute();
    await row
      .set({ state: 'cancelled', finishedAt: Date.now() })
      .where('state', '=', 'queued')
      .execute();
    return findImport(services, caller, id);
  },

  'GET /api/v1/formats': async () => ({ results: importers.map(toFormatRecord) }),
} satisfies Partial<Handlers<typeof dataRoutes>>;
