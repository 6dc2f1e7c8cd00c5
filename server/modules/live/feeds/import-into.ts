import type { Importer } from '#server/importers/importer.ts';
import type { SourceId } from '#server/modules/live/catalogue.ts';
import { giveWay, withLock } from '#server/platform/db/lock.ts';
import type { Services } from '#server/platform/services.ts';
import type { InputFile } from '#server/store/ingest/content.ts';
import { importFileOrArchive } from '#server/store/ingest/import-archive.ts';
import type { ImportAccount, ImportRequest } from '#server/store/ingest/import-file.ts';
import { ensureSource } from '#server/store/sources/sources.ts';

interface Options extends Pick<ImportRequest, 'format' | 'isFeed' | 'store'> {
  /** May refuse the format by throwing an `UnreadableFile`. */
  check?(importer: Importer): void;
}

/** Imports a feed's or a folder's file. Such files are too many to list among people's imports. */
export function importInto(
  services: Services,
  { tenantId, name }: SourceId,
  input: InputFile,
  { format, isFeed, store, check }: Options,
): Promise<ImportAccount> {
  const { dataDir } = services.config;
  const read = (): Promise<ImportAccount> =>
    importFileOrArchive(services, {
      input,
      format,
      isFeed,
      store,
      contacts: true,
      async sourceFor(importer) {
        check?.(importer);
        return ensureSource(services.workspace, { tenantId, name, kind: importer.source.kind });
      },
      onProgress: async () => true,
    });

  if (!isFeed) return withLock(dataDir, 'import', read);
  // Feeds queue among themselves, so that a sensor's post waits for one file at most.
  return withLock(dataDir, 'feed-import', () =>
    store ? read() : withLock(dataDir, 'import', read).finally(giveWay),
  );
}

export function describeImports(accounts: readonly ImportAccount[]): string {
  const sum = (count: 'read' | 'known' | 'added' | 'rejected'): number =>
    accounts.reduce((total, account) => total + account[count], 0);
  const counts = { read: sum('read') - sum('known'), new: sum('added'), rejected: sum('rejected') };
  if (counts.read === 0) return 'Nothing new';
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => `${count.toLocaleString('en')} ${noun}`)
    .join(', ');
}
