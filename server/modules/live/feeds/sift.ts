// A list of new registrations holds millions of names, of which only the look-alikes are kept.
import { splitLines } from '#server/importers/lines.ts';
import {
  isComment,
  listedName,
  NEW_DOMAINS_HEADER,
} from '#server/importers/registration/new-domains.ts';
import { lookAlikeScorer } from '#server/lib/look-alikes/scorer.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { ServiceFault } from '#server/providers/service.ts';
import { type InputFile, openFile } from '#server/store/ingest/content.ts';
import { checkDownload } from './check-download.ts';

declare module '#server/platform/module.ts' {
  interface Module {
    /** The domains and brands whose look-alikes a tenant watches for. */
    watchedNames?(db: WorkspaceDb, tenantId: number): Promise<string[]>;
  }
}

export async function watchedBy(
  { modules, workspace }: Services,
  tenantId: number,
): Promise<string[]> {
  const watched = modules.map((module) => module.watchedNames?.(workspace, tenantId) ?? []);
  return (await Promise.all(watched)).flat();
}

/** A file of the download's look-alikes, or null if it has none. */
export async function sift(download: InputFile, watched: string[]): Promise<InputFile | null> {
  await checkDownload(download);
  const score = lookAlikeScorer(watched);
  const hits = new Set<string>();
  const counts = { names: 0, others: 0 };

  for await (const lines of splitLines((await openFile(download)).chunks())) {
    for (const line of lines.filter((each) => each.trim() !== '' && !isComment(each))) {
      const name = listedName(line);
      counts[name ? 'names' : 'others']++;
      if (name && score(name).length > 0) hits.add(name);
    }
  }

  if (counts.names <= counts.others) {
    throw new ServiceFault('failed', 'It is not a list of domains.');
  }
  if (hits.size === 0) return null;
  return { name: download.name, bytes: Buffer.from([NEW_DOMAINS_HEADER, ...hits, ''].join('\n')) };
}
