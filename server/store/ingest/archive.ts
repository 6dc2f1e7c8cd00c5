import { createWriteStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Entry, ZipFile } from 'yauzl';
import { type FileHead, UnreadableFile } from '#server/importers/importer.ts';
import { LIMITS } from '#server/importers/limits.ts';
import { isWorkbook } from '#server/importers/workbook.ts';
import { errorCode, errorMessage } from '#server/platform/errors.ts';
import { checkExpansion, type InputFile } from './content.ts';

/** A larger file goes through the disk, since importers read a file more than once. */
const IN_MEMORY_BYTES = 4 * 1024 ** 2;
/** Folders, hidden files, and what macOS adds to an archive. */
const NOT_DATA = /\/$|(?:^|\/)(?:\.[^./]|__MACOSX\/|Thumbs\.db$)/;

export interface Member {
  /** Only a label: nothing is ever written under it. */
  name: string;
  /** How much of the archive has been read once this has, from 0 to 1. */
  progress: number;
  /** The file is good until the next member is asked for. */
  unpack(): Promise<InputFile>;
}

export function isArchive(head: FileHead): boolean {
  const mark = Buffer.from(head.bytes.subarray(0, 4)).toString('latin1');
  return (mark === 'PK\x03\x04' || mark === 'PK\x05\x06') && !isWorkbook(head);
}

/** A fault of the disk is not the archive's. */
function asUnreadable(error: unknown): unknown {
  if (error instanceof UnreadableFile || errorCode(error).startsWith('E')) return error;
  return new UnreadableFile(`The zip archive is damaged or cut off (${errorMessage(error)}).`);
}

async function* entriesOf(input: InputFile): AsyncIterable<{ archive: ZipFile; entry: Entry }> {
  const { default: yauzl } = await import('yauzl');
  // Left as bytes, a name such as ../a is not refused, and here it is harmless.
  const options = { decodeStrings: false, autoClose: false };
  let archive: ZipFile | undefined;
  try {
    archive = await ('bytes' in input
      ? yauzl.fromBufferPromise(Buffer.from(input.bytes), options)
      : yauzl.openPromise(input.path, options));
    if (archive.entryCount > LIMITS.archiveFiles) {
      const limit = LIMITS.archiveFiles.toLocaleString('en');
      throw new UnreadableFile(`The archive holds more than ${limit} files.`);
    }
    for await (const entry of archive.eachEntry()) {
      if (!NOT_DATA.test(String(entry.fileName))) yield { archive, entry };
    }
  } catch (error) {
    throw asUnreadable(error);
  } finally {
    archive?.close();
  }
}

async function unpack(archive: ZipFile, entry: Entry, path: string): Promise<InputFile> {
  const name = String(entry.fileName);
  if (entry.isEncrypted()) throw new UnreadableFile('The file is encrypted. Unpack it first.');
  try {
    // The stream fails as soon as it gives more than the entry declared.
    const content = await archive.openReadStreamPromise(entry);
    if (entry.uncompressedSize <= IN_MEMORY_BYTES) return { name, bytes: await buffer(content) };
    await pipeline(content, createWriteStream(path, { mode: 0o600 }));
    return { name, path };
  } catch (error) {
    throw asUnreadable(error);
  }
}

/** The files of a zip archive, one at a time. A bomb is refused before anything is unpacked. */
export async function* membersOf(input: InputFile, scratchPath: string): AsyncIterable<Member> {
  const stored = 'bytes' in input ? input.bytes.length : (await stat(input.path)).size;
  let total = 0;
  for await (const { entry } of entriesOf(input)) total += entry.uncompressedSize;
  checkExpansion(total, stored);

  let reached = 0;
  try {
    for await (const { archive, entry } of entriesOf(input)) {
      reached += entry.uncompressedSize;
      yield {
        name: String(entry.fileName),
        progress: reached / Math.max(total, 1),
        unpack: () => unpack(archive, entry, scratchPath),
      };
    }
  } finally {
    await rm(scratchPath, { force: true });
  }
}
