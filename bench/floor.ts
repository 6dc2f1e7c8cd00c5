import { createReadStream } from 'node:fs';
import { splitLines } from '#server/importers/lines.ts';
import { timeMs } from './harness.ts';

/** Seconds to read a log and `JSON.parse` each line, on one thread: what no importer can avoid. */
export async function parseFloorSeconds(path: string): Promise<number> {
  const milliseconds = await timeMs(async () => {
    for await (const lines of splitLines(createReadStream(path, 'utf8'))) {
      for (const line of lines) JSON.parse(line);
    }
  });
  return milliseconds / 1000;
}
