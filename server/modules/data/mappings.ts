import type { LogSettings, MappingPreview } from '#contract/routes/data/log-reading.ts';
import { readMapping } from '#contract/terms/log-reading.ts';
import { type FileContent, type FileHead, UnreadableFile } from '#server/importers/importer.ts';
import { isLikeMapped, mapped, misfitOf } from '#server/importers/mapped/mapped.ts';
import { previewMapping } from '#server/importers/mapped/preview.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { chooseImporter } from '#server/store/ingest/detect.ts';
import { type Source, visibleSources, withSettings } from '#server/store/sources/sources.ts';

/** A sensor's own format is read better by its importer than by any mapping. */
function isKnownLog(head: FileHead): boolean {
  try {
    const { name, source } = chooseImporter(head);
    return source.kind === 'sensor' && name !== mapped.name;
  } catch (error) {
    if (error instanceof UnreadableFile) return false;
    throw error;
  }
}

async function ownSources(db: WorkspaceDb, tenantId: number, name?: string): Promise<Source[]> {
  const visible = (await visibleSources(db, tenantId)).named(name ? [name] : []);
  return visible.all.filter((source) => source.tenantId === tenantId);
}

/** The first of the tenant's sources, or the named one, if it remembers this file's columns. */
export async function sourceThatMaps(
  db: WorkspaceDb,
  tenantId: number,
  head: FileHead,
  name?: string,
): Promise<Source | undefined> {
  const isChosen = name !== undefined && name !== mapped.source.name;
  const source = (await ownSources(db, tenantId, name)).find(({ reading: { columns } }) => {
    const mapping = columns && readMapping(columns);
    return mapping && !misfitOf(head, mapping) && (isChosen || isLikeMapped(head, mapping));
  });
  return source && !isKnownLog(head) ? source : undefined;
}

/** Tries the given settings, and for the rest what the source remembers. */
export async function previewColumns(
  db: WorkspaceDb,
  tenantId: number,
  file: FileContent,
  { source: name = mapped.source.name, ...given }: LogSettings & { source?: string },
): Promise<MappingPreview> {
  const [source] = await ownSources(db, tenantId, name);
  const fits = await sourceThatMaps(db, tenantId, file.head, name);
  const remembered = { ...source?.reading, columns: fits?.reading.columns };
  return previewMapping(file, { ...withSettings(remembered, given), now: Date.now() });
}
