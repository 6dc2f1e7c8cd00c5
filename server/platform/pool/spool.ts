// A task's long output waits in a file, so a slow reader holds neither a thread nor memory.
import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { throwIfCancelled } from './cancellation.ts';

const MOST_CHARACTERS_IN_MEMORY = 256 * 1024;
const READ_BYTES = 64 * 1024;

/** Short text as it is, or an open file that holds long text. */
export type Spool = string | FileHandle;

/** The file has no name once it is open, so not even a killed server leaves it behind. */
async function openNameless(folder: string): Promise<FileHandle> {
  const path = join(folder, `spool-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}

export async function writeSpool(
  pieces: Iterable<string> | AsyncIterable<string>,
  folder: string,
): Promise<Spool> {
  let unwritten = '';
  let file: FileHandle | undefined;
  try {
    for await (const piece of pieces) {
      unwritten += piece;
      if (unwritten.length < MOST_CHARACTERS_IN_MEMORY) continue;
      throwIfCancelled();
      file ??= await openNameless(folder);
      await file.appendFile(unwritten);
      unwritten = '';
    }
    await file?.appendFile(unwritten);
    return file ?? unwritten;
  } catch (error) {
    await file?.close();
    throw error;
  }
}

/** Reads from the start each time, and only as fast as the caller asks. */
export async function* readSpool(file: FileHandle): AsyncIterable<Buffer> {
  for (let position = 0; ;) {
    const chunk = Buffer.allocUnsafe(READ_BYTES);
    const { bytesRead } = await file.read(chunk, 0, READ_BYTES, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield chunk.subarray(0, bytesRead);
  }
}

/** Batches of the file's lines, each of which must end in a line break. */
export async function* readSpoolLines(file: FileHandle): AsyncIterable<string[]> {
  const decoder = new StringDecoder();
  let unfinished = '';
  for await (const chunk of readSpool(file)) {
    const lines = (unfinished + decoder.write(chunk)).split('\n');
    unfinished = lines.pop() ?? '';
    yield lines;
  }
}
