import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { createGunzip, type Gunzip } from 'node:zlib';
import { DETECTION_BYTES } from '#contract/terms/sources.ts';
import {
  decodeText,
  detectEncoding,
  type Encoding,
  textDecoder,
} from '#server/importers/decode.ts';
import { type FileContent, type FileHead, UnreadableFile } from '#server/importers/importer.ts';
import { LIMITS } from '#server/importers/limits.ts';
import { describeSize } from '#server/lib/sizes.ts';

const CHUNK_BYTES = 64 * 1024;
/** Each read is handed to another thread and back, which costs more than reading a chunk. */
const READ_BYTES = 8 * CHUNK_BYTES;
const HEAD_LINES = 200;

/** A file on disk, or bytes in memory. `name` is only a label. */
export type InputFile = Pick<FileContent, 'name' | 'edition' | 'place' | 'follows'> & {
  /** Set if it is a scan that is declared complete, for its own hosts and for these. */
  completeFor?: string[];
} & ({ path: string } | { bytes: Uint8Array }) & {
    /** If it was detected before. The detector is large, so only one thread should load it. */
    encoding?: Encoding;
  };

export interface OpenFile extends FileContent {
  encoding: Encoding;
  /** Decompressed, but not decoded. */
  byteChunks(): AsyncIterable<Uint8Array>;
  /** How far the latest reading has come in the file as stored. */
  bytesRead(): number;
}

export function checkExpansion(expanded: number, stored: number): void {
  if (expanded > LIMITS.expandedBytes) {
    throw new UnreadableFile(`The file expands past ${describeSize(LIMITS.expandedBytes)}.`);
  }
  if (expanded > LIMITS.expansionGraceBytes && expanded > stored * LIMITS.expansionRatio) {
    const ratio = LIMITS.expansionRatio;
    throw new UnreadableFile(`The file expands more than ${ratio} times, as no real data does.`);
  }
}

function checkWholeSize(bytes: number): void {
  if (bytes <= LIMITS.documentBytes) return;
  const limit = describeSize(LIMITS.documentBytes);
  throw new UnreadableFile(`A file of this format is read whole, and may be ${limit} at most.`);
}

/** Ends the input only once all of it is inflated: zlib drops the output of a step that fails. */
async function feed(stored: Readable, inflater: Gunzip): Promise<void> {
  for await (const chunk of stored) await new Promise((done) => inflater.write(chunk, done));
  inflater.end();
}

/** Returns whether the stream was cut off. */
async function* gunzip(stored: Readable): AsyncGenerator<Uint8Array, boolean> {
  const inflater = createGunzip({ chunkSize: CHUNK_BYTES });
  feed(stored, inflater).catch((error: Error) => inflater.destroy(error));

  let expanded = 0;
  try {
    for await (const chunk of inflater as AsyncIterable<Buffer>) {
      expanded += chunk.length;
      checkExpansion(expanded, inflater.bytesWritten);
      yield chunk;
    }
    return false;
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && String(error.code).startsWith('Z_'))) {
      throw error;
    }
    if (error.code !== 'Z_BUF_ERROR') {
      throw new UnreadableFile(`The gzip data is damaged (${error.message}).`);
    }
    // Iteration stops at the error, ahead of what was inflated before it.
    const rest: Buffer | null = inflater.read();
    if (rest) yield rest;
    return true;
  } finally {
    stored.destroy();
  }
}

async function firstBytes(chunks: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer> {
  const taken: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    taken.push(chunk);
    length += chunk.length;
    if (length > limit) break;
  }
  return Buffer.concat(taken);
}

function describeHead(name: string, start: Buffer, encoding: Encoding): FileHead {
  const complete = start.length <= DETECTION_BYTES;
  const bytes = start.subarray(0, DETECTION_BYTES);
  const text = decodeText(bytes, encoding);
  const wholeLines = text.split('\n').slice(0, complete ? undefined : -1);
  const lines = wholeLines.filter((line) => line.trim() !== '').slice(0, HEAD_LINES);
  return { name, bytes, text, lines, complete };
}

/** Opens a file for importers: decompressed, decoded, and within the limits. */
export async function openFile(input: InputFile): Promise<OpenFile> {
  let bytesRead = (): number => 0;
  let endsEarly = false;

  function stored(): Readable {
    if ('bytes' in input) return Readable.from([Buffer.from(input.bytes)], { objectMode: false });
    const stream = createReadStream(input.path, { highWaterMark: READ_BYTES });
    bytesRead = () => stream.bytesRead;
    return stream;
  }

  const magic = await firstBytes(stored(), 1);
  const isGzip = magic[0] === 0x1f && magic[1] === 0x8b;

  async function* byteChunks(): AsyncIterable<Uint8Array> {
    if (isGzip) endsEarly = yield* gunzip(stored());
    else yield* stored();
  }

  const start = await firstBytes(byteChunks(), DETECTION_BYTES);
  const encoding = input.encoding ?? (await detectEncoding(start));
  const head = describeHead(input.name, start, encoding);

  async function* chunks(): AsyncIterable<string> {
    const decode = textDecoder(encoding);
    for await (const read of byteChunks()) {
      for (let at = 0; at < read.length; at += CHUNK_BYTES) {
        yield decode(read.subarray(at, at + CHUNK_BYTES));
      }
    }
    yield decode();
  }

  async function bytes(): Promise<Uint8Array> {
    if ('path' in input) checkWholeSize((await stat(input.path)).size);
    const taken: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of byteChunks()) {
      checkWholeSize((length += chunk.length));
      taken.push(chunk);
    }
    return Buffer.concat(taken);
  }

  return {
    name: input.name,
    edition: input.edition,
    place: input.place,
    follows: input.follows,
    head,
    encoding,
    byteChunks,
    chunks,
    bytes,
    text: async () => decodeText(await bytes(), encoding),
    bytesRead: () => bytesRead(),
    endsEarly: () => endsEarly,
  };
}
