import { oneOf } from '#server/platform/db/sql.ts';
import type { Services } from '#server/platform/services.ts';
import { importFile } from '#server/store/ingest/import-file.ts';
import { referenceWriterOf } from '#server/store/ingest/store-records.ts';
import type { Days } from '#server/store/sightings/journal/undo.ts';
import type { Source } from '#server/store/sources/sources.ts';
import { dropUnusedContent, filesKeptAfter } from './kept-files.ts';
import { undoReferences } from './references.ts';
import { storeRepeatedLines } from './repeated-lines.ts';

/**
 * Takes imports out of one source, but for what others have supplied too. `undoneDays` are those
 * undone since. Hold the import lock, and call it again if it was cut off.
 */
export async function undoImports(
  services: Services,
  source: Source,
  imports: number[],
  undoneDays: Days[],
): Promise<void> {
  const { reference, sightings } = services;
  await reference.deleteFrom('keptFiles').where(oneOf('importId', imports)).execute();
  await dropUnusedContent(reference);

  await undoReferences(services, source, referenceWriterOf(services, source), imports);
  await sightings.undo({ source: source.id, imports });
  await storeRepeatedLines(services, source, undoneDays);

  for await (const file of filesKeptAfter(services, source.id, Math.min(...imports))) {
    const { error } = await importFile(services, {
      ...file,
      contacts: false,
      sourceFor: async () => source,
      restores: () => true,
      onProgress: async () => true,
    });
    if (error) throw new Error(`Import ${file.importId} could not be read again. ${error}`);
  }
}
