import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { argumentOf, inputFiles } from './input-files.ts';

const DATED = '2021-03-02 - Operation X/indicators/iocs.csv';
const root = mkdtempSync(join(tmpdir(), 'spoor-input-'));
for (const name of [`alice/${DATED}`, 'alice/heron/README.md', 'alice/heron/samples.md5']) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), '');
}
afterAll(() => rmSync(root, { recursive: true }));

test.each([
  [['heron'], ['heron/README.md', 'heron/samples.md5']],
  [
    ['heron/README.md', 'heron/samples.md5'],
    ['heron/README.md', 'heron/samples.md5'],
  ],
  [['heron/samples.md5'], ['samples.md5']],
  [[DATED], [DATED]],
])('of the arguments %j, only %j tells of a report', async (names, expected) => {
  const paths = names.map((name) => join(root, 'alice', name));
  const places = [];
  for (const path of paths) {
    for await (const { place } of inputFiles(path, argumentOf(path, paths))) {
      places.push(place.path);
    }
  }
  expect(places).toEqual(expected);
});
