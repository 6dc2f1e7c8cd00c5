import { describeSize } from '#server/lib/sizes.ts';
import { UnreadableFile } from './importer.ts';
import { LIMITS } from './limits.ts';

/** Turns pieces of text with LF line ends into groups of whole lines. */
export async function* splitLines(chunks: AsyncIterable<string>): AsyncIterable<string[]> {
  let unfinished = '';
  let count = 0;
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    if (lines[0].length > LIMITS.lineLength) {
      const limit = describeSize(LIMITS.lineLength);
      throw new UnreadableFile(`Line ${count + 1} is longer than the limit of ${limit}.`);
    }
    unfinished = lines.pop() ?? '';
    count += lines.length;
    if (lines.length > 0) yield lines;
  }
  if (unfinished !== '') yield [unfinished];
}

/** Gives each group of lines with the first line of the next, which the last group lacks. */
export async function* withNextLine(
  groups: AsyncIterable<string[]>,
): AsyncIterable<[lines: string[], next?: string]> {
  let held: string[] = [];
  try {
    for await (const lines of groups) {
      yield [held, lines[0]];
      held = lines;
    }
  } catch (error) {
    // What came before the damage is sound.
    yield [held];
    throw error;
  }
  yield [held];
}
