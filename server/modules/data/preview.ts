import type { PreviewRecord } from '#contract/routes/data/data.ts';
import type { IntelligencePreview } from '#contract/routes/data/preview.ts';
import { toIsoTime } from '#contract/time.ts';
import type { Importer } from '#server/importers/importer.ts';
import { withLock } from '#server/platform/db/lock.ts';
import type { Services } from '#server/platform/services.ts';
import { importFileOrArchive } from '#server/store/ingest/import-archive.ts';
import { referenceWriterOf } from '#server/store/ingest/store-records.ts';
import { requireVantage } from '#server/store/sources/fit.ts';
import { allSources, defaultVantage, type Source } from '#server/store/sources/sources.ts';
import type { References } from '#server/store/undo/references.ts';
import { chooseSource, type ImportRun, readingOf } from './imports.ts';

/** Follows a file whose records are stored in a transaction that will be rolled back. */
export interface Previewer {
  take(source: Source, references: References): Promise<void>;
  /** Null if the file holds no indicators. */
  describe(): Promise<IntelligencePreview | null>;
}

declare module '#server/platform/module.ts' {
  interface Module {
    previewer?(services: Services, tenantId: number): Promise<Previewer>;
  }
}

/** The tenant's sources. Those that the import would create have negative ids. */
async function sourcesFor(services: Services, run: ImportRun) {
  const { tenantId } = run.actor;
  const { vantage } = run.options;
  const sources = (await allSources(services.workspace)).filter(
    (source) => source.tenantId === tenantId && !source.removing,
  );

  return async (importer: Importer): Promise<Source> => {
    const name = await chooseSource(services, run, importer);
    const { kind } = importer.source;
    const source = sources.find((each) => each.name.toLowerCase() === name.toLowerCase()) ?? {
      id: -1 - sources.length,
      tenantId,
      name,
      kind,
      vantage: vantage ?? defaultVantage(kind),
      shared: false,
      demo: false,
      contacts: true,
      retentionDays: null,
      reading: {},
      removing: false,
    };
    if (!sources.includes(source)) sources.push(source);
    requireVantage(source, vantage);
    return source;
  };
}

async function tryImport(services: Services, run: ImportRun): Promise<PreviewRecord> {
  const { actor, input } = run;
  const createdAt = toIsoTime(Date.now());
  const holder = services.modules.find((module) => module.previewer);
  const previewer = await holder?.previewer?.(services, actor.tenantId);

  const account = await importFileOrArchive(services, {
    ...readingOf(services, run),
    sourceFor: await sourcesFor(services, run),
    async tryOut(source, records, delivery) {
      const write = referenceWriterOf(services, source);
      const stored = await write(services.reference, records.references, delivery);
      await previewer?.take(source, records.references);
      const added = await services.sightings.countNew(source.id, records);
      return { added: stored.added + added, merged: stored.merged + records.received - added };
    },
    async onProgress(progress) {
      run.onProgress?.(progress);
      return true;
    },
  });

  return {
    ...account,
    id: 0,
    file: input.name,
    createdBy: actor.username,
    createdAt,
    finishedAt: toIsoTime(Date.now()),
    batch: null,
    undoable: false,
    undoneAt: null,
    preview: true,
    intelligence: (await previewer?.describe()) ?? null,
  };
}

/** Says what importing a file would do, by doing it in transactions that are rolled back. */
export function previewImport(services: Services, run: ImportRun): Promise<PreviewRecord> {
  return withLock(services.config.dataDir, 'import', async () => {
    const reference = await services.reference.startTransaction().execute();
    try {
      return await tryImport({ ...services, reference }, run);
    } finally {
      await reference.rollback().execute();
    }
  });
}
