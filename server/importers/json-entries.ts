import type { JsonObject } from '#server/lib/json.ts';
import { describeSize } from '#server/lib/sizes.ts';
import type { Sink } from '#server/records/sink.ts';
import {
  ENDS_EARLY,
  type Entry,
  type FileContent,
  type FileHead,
  UnreadableFile,
} from './importer.ts';
import { headObjects, parseObject } from './json.ts';
import { LIMITS } from './limits.ts';
import { splitLines } from './lines.ts';

const KEY_LOOKBEHIND = 256;
/** A first line that starts an array, or an object which goes on below. */
const OPENS_A_DOCUMENT = /^\s*\[\s*(?:\{|$)|(?:[[{]|[^}],)\s*$/;

/**
 * Cuts JSON text into the objects that stand at its top, in its top array, or in the array under
 * one of its top keys. It only finds the edges and leaves the rest to `JSON.parse`, which is
 * several times faster than a streaming parser.
 */
class ObjectSplitter {
  private depth = 0;
  private inString = false;
  private escaped = false;
  /** The depth at which the wanted objects open; -1 while no wanted array is open. */
  private wantedDepth: number;
  private capturing = false;
  private captured = '';
  private before = '';
  private readonly keyDepth: number;
  private readonly wantedKey: RegExp | null;

  constructor(under: readonly string[], keyDepth = 1) {
    this.keyDepth = keyDepth;
    this.wantedKey = under.length > 0 ? new RegExp(`"(?:${under.join('|')})"\\s*:\\s*$`) : null;
    this.wantedDepth = this.wantedKey ? -1 : 0;
  }

  get endsEarly(): boolean {
    return this.depth > 0;
  }

  split(chunk: string): string[] {
    const objects: string[] = [];
    let start = 0;
    for (let index = this.firstToRead(chunk); index < chunk.length; index++) {
      const character = chunk[index];
      if (this.inString) {
        this.inString = this.escaped || character !== '"';
        this.escaped = !this.escaped && character === '\\';
      } else if (character === '"') {
        this.inString = true;
      } else if (character === '{' || character === '[') {
        if (!this.capturing && character === '[') this.openArray(chunk, index);
        if (!this.capturing && character === '{' && this.depth === this.wantedDepth) {
          this.capturing = true;
          start = index;
        }
        if (++this.depth > LIMITS.nesting) {
          throw new UnreadableFile(`The file is nested more than ${LIMITS.nesting} levels deep.`);
        }
      } else if (character === '}' || character === ']') {
        if (--this.depth < this.wantedDepth) this.wantedDepth = this.wantedKey ? -1 : 0;
        if (this.capturing && this.depth === this.wantedDepth) {
          objects.push(this.captured + chunk.slice(start, index + 1));
          this.captured = '';
          this.capturing = false;
        }
      }
    }
    if (this.capturing) this.captured += chunk.slice(start);
    if (this.captured.length > LIMITS.documentBytes) {
      throw new UnreadableFile(`One JSON value is over ${describeSize(LIMITS.documentBytes)}.`);
    }
    this.before = (this.before + chunk.slice(-KEY_LOOKBEHIND)).slice(-KEY_LOOKBEHIND);
    return objects;
  }

  /** Skips what lies in the middle of a long string, such as the body of a download. */
  private firstToRead(chunk: string): number {
    if (!this.inString || this.escaped) return 0;
    const marks = [chunk.indexOf('"'), chunk.indexOf('\\')].filter((index) => index >= 0);
    return Math.min(chunk.length, ...marks);
  }

  private openArray(chunk: string, index: number): void {
    if (this.depth > this.keyDepth) return;
    const before = this.before + chunk.slice(Math.max(0, index - KEY_LOOKBEHIND), index);
    if (this.depth === 0 || this.wantedKey?.test(before)) this.wantedDepth = this.depth + 1;
  }
}

/** The text of each whole object at the start of a JSON file. */
export function headEntries(head: FileHead, under: readonly string[] = [], keyDepth = 1): string[] {
  return new ObjectSplitter(under, keyDepth).split(head.text);
}

async function* lineEntries(
  file: FileContent,
  read: (object: JsonObject) => void,
): AsyncIterable<Entry> {
  let number = 0;
  for await (const lines of splitLines(file.chunks())) {
    for (const line of lines) {
      number++;
      if (line.trim() === '') continue;
      yield { position: `line ${number}`, text: line, read: () => read(parseObject(line.trim())) };
    }
  }
}

/**
 * Streams the objects of a JSON file as entries, whether it is one object, an array, or an object
 * a line. With `under`, they are those of the array under one of these keys, which
 * stand at the top or, with `keyDepth`, at most that many objects deep.
 */
export async function* jsonEntries(
  file: FileContent,
  sink: Sink,
  read: (object: JsonObject) => void,
  under: readonly string[] = [],
  keyDepth = 1,
): AsyncIterable<Entry> {
  // Going by line keeps one broken line from swallowing those after it.
  const isByLine =
    !OPENS_A_DOCUMENT.test(file.head.lines[0] ?? '') && headObjects(file.head).length > 0;
  if (under.length === 0 && isByLine) {
    yield* lineEntries(file, read);
    return;
  }

  const splitter = new ObjectSplitter(under, keyDepth);
  let number = 0;
  for await (const chunk of file.chunks()) {
    for (const text of splitter.split(chunk)) {
      yield { position: `entry ${++number}`, text, read: () => read(parseObject(text)) };
    }
  }
  if (splitter.endsEarly) sink.warn(ENDS_EARLY);
}
