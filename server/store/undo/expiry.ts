import { sql } from 'kysely';
import { UNDO_DAYS } from '#contract/terms/sources.ts';
import { DAY_MS } from '#contract/time.ts';
import { deleteInSteps } from '#server/platform/db/delete-in-steps.ts';
import type { Services } from '#server/platform/services.ts';
import type { JournalUse } from '#server/store/sightings/journal/entries.ts';
import { forgetKeptFiles } from './kept-files.ts';

/** A source whose journal is smaller than this keeps all of it, however old. */
const SMALL_JOURNAL_BYTES = 50 * 1024 ** 2;

async function usesOf({ reference, sightings }: Services, source: number): Promise<JournalUse[]> {
  const batches = reference.selectFrom('journalBatches').where('source', '=', source);
  const files = reference
    .selectFrom('keptFiles')
    .innerJoin('keptContent', 'keptContent.digest', 'keptFiles.digest')
    .where('source', '=', source)
    .groupBy(['keptFiles.digest', 'part']);
  return [
    ...(await sightings.journalUse(source)),
    ...(await batches.select(['importId', 'at', 'bytes']).execute()),
    ...(await files
      .select(({ fn, lit }) => [
        lit(null).as('importId'),
        fn.max('at').as('at'),
        fn<number>('length', ['gzip']).as('bytes'),
      ])
      .execute()),
  ].sort((a, b) => a.at - b.at);
}

/** Up to when a source's journal is due to go, and which imports can then no longer be undone. */
export async function expiredJournal(
  services: Services,
  source: number,
  smallBytes = SMALL_JOURNAL_BYTES,
): Promise<{ upTo: number; imports: number[] } | null> {
  const uses = await usesOf(services, source);
  let bytes = uses.reduce((sum, use) => sum + use.bytes, 0);
  let upTo = 0;
  for (const use of uses) {
    if (bytes <= smallBytes || use.at >= Date.now() - UNDO_DAYS * DAY_MS) break;
    bytes -= use.bytes;
    upTo = use.at;
  }
  const imports = uses.flatMap(({ at, importId }) => (at <= upTo && importId) || []);
  return upTo > 0 ? { upTo, imports: [...new Set(imports)] } : null;
}

export async function forgetJournal(
  { reference, sightings }: Services,
  source: number,
  upTo: number,
): Promise<void> {
  await deleteInSteps(reference, 'journalBatches', sql`source = ${source} and at <= ${upTo}`);
  await forgetKeptFiles(reference, source, upTo);
  await sightings.forgetJournal(source, upTo);
}

/** For a source that is removed. Its sightings take their own journal with them. */
export async function dropJournal({ reference }: Services, source: number): Promise<void> {
  for (const table of ['journalBatches', 'undoneTotals'] as const) {
    await deleteInSteps(reference, table, sql`source = ${source}`);
  }
}
