import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { type Place, UnreadableFile } from '#server/importers/importer.ts';
import type { Services } from '#server/platform/services.ts';
import { isArchive, type Member, membersOf } from './archive.ts';
import { type InputFile, openFile } from './content.ts';
import {
  ALREADY_KNOWN,
  changedNothing,
  emptyAccount,
  explain,
  type ImportAccount,
  importFile,
  type ImportRequest,
} from './import-file.ts';

const COUNTS = [
  'read',
  'added',
  'merged',
  'backfilled',
  'rejected',
  'skipped',
  'known',
  'undone',
] as const;
const MOST_LISTED = 100;
/** Reporting is a write to the workspace, and an archive may hold many thousand small files. */
const REPORT_EVERY_MS = 250;

/** The account of an archive, with that of one more of its files added. */
function withMember(whole: ImportAccount, name: string, part: ImportAccount): ImportAccount {
  const sum = {
    ...whole,
    example: whole.example ?? part.example,
    article: whole.article ?? part.article,
  };
  for (const count of COUNTS) sum[count] += part[count];
  const sources = [...(whole.source?.split(', ') ?? []), part.source ?? []].flat();
  sum.source = [...new Set(sources)].join(', ') || null;

  const warnings = part.warnings
    .filter((warning) => warning !== ALREADY_KNOWN)
    .map((warning) => `${name}: ${warning}`);
  const rejections = part.rejections.map((each) => ({
    ...each,
    position: `${name}, ${each.position}`,
  }));
  if (part.error) {
    sum.rejected++;
    rejections.unshift({ position: name, reason: part.error, excerpt: '' });
  }
  sum.warnings = [...whole.warnings, ...warnings].slice(0, MOST_LISTED);
  sum.rejections = [...whole.rejections, ...rejections].slice(0, MOST_LISTED);
  return sum;
}

/** An archive is a folder to its files. Two archives of one name hold two reports. */
async function placeOfArchive(input: InputFile): Promise<Place> {
  if (input.follows?.article) throw new UnreadableFile('An edition is one file, not an archive.');
  if (input.completeFor?.length) {
    throw new UnreadableFile('Targets are for one scan, not an archive.');
  }
  const hash = createHash('sha256');
  for await (const chunk of (await openFile(input)).byteChunks()) hash.update(chunk);
  const path = (input.place?.path ?? input.name).replace(/\.zip$/i, '');
  return { path, scope: hash.digest('hex'), isArchive: true };
}

async function importMember(
  services: Services,
  request: ImportRequest,
  member: Member,
  archive: Place,
): Promise<ImportAccount> {
  try {
    const input = await member.unpack();
    const { head, encoding } = await openFile(input);
    if (isArchive(head)) {
      throw new UnreadableFile('An archive inside an archive is not opened. Import it by itself.');
    }
    const place = { ...archive, path: `${archive.path}/${input.name}` };
    const { follows, completeFor } = request.input;
    return await importFile(services, {
      ...request,
      input: { ...input, encoding, place, follows, completeFor: completeFor && [] },
    });
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    return { ...emptyAccount(), state: 'failed', error: error.message };
  }
}

/** A file that cannot be imported counts as rejected. The archive fails only if all of them do. */
async function importArchive(services: Services, request: ImportRequest): Promise<ImportAccount> {
  let whole: ImportAccount = { ...emptyAccount(), state: 'running', format: 'zip' };
  let imported = 0;
  let reportedAt = 0;

  try {
    const place = await placeOfArchive(request.input);
    // Imports take turns, so one scratch file serves them all.
    for await (const member of membersOf(
      request.input,
      join(services.config.dataDir, 'unpacked'),
    )) {
      const before = whole;
      const onProgress = async (part: ImportAccount): Promise<boolean> => {
        if (Date.now() - reportedAt < REPORT_EVERY_MS) return true;
        reportedAt = Date.now();
        const from = before.progress ?? 0;
        const progress = from + (member.progress - from) * (part.progress ?? 0);
        return request.onProgress({ ...withMember(before, member.name, part), progress });
      };
      const part = await importMember(services, { ...request, onProgress }, member, place);
      whole = { ...withMember(whole, member.name, part), progress: member.progress };
      if (part.state === 'cancelled') return { ...whole, state: 'cancelled' };
      if (part.state === 'done') imported++;
    }
  } catch (error) {
    return { ...whole, state: 'failed', error: explain(error) };
  }

  if (imported === 0) {
    const [first] = whole.rejections;
    const error = first
      ? `No file in the archive could be imported. ${first.position}: ${first.reason}`
      : 'The archive holds no files.';
    return { ...whole, state: 'failed', error };
  }
  if (changedNothing(whole)) whole.warnings.unshift(ALREADY_KNOWN);
  return { ...whole, state: 'done', progress: 1 };
}

/** Imports a file, or every file of a zip archive under one account. It never throws. */
export async function importFileOrArchive(
  services: Services,
  request: ImportRequest,
): Promise<ImportAccount> {
  // A file that cannot be opened is left for `importFile` to explain.
  const file = await openFile(request.input).catch(() => null);
  if (file && isArchive(file.head)) return importArchive(services, request);
  return importFile(services, {
    ...request,
    input: { ...request.input, encoding: file?.encoding },
  });
}
