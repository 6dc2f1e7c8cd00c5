import { X509Certificate } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { modules } from '#server/modules/registry.ts';
import { openFile } from '#server/store/ingest/content.ts';
import { chooseImporter } from '#server/store/ingest/detect.ts';
import { smallFiles } from './small-files.ts';

const DEMO_DAY = Date.UTC(2024, 4, 1);
const LINES_KEPT = 14;
const FILES_A_FORMAT = 8;

function fixtureFiles() {
  const folder = new URL('../../server/importers/', import.meta.url);
  const files = readdirSync(folder, { recursive: true })
    .filter((path) => /fixtures.+\.\w+$/.test(path))
    .map((path) => ({ name: basename(path), content: readFileSync(new URL(path, folder)) }));
  const pem = files.find(({ name }) => name.endsWith('.pem'));
  return [...files, { name: 'certificate.der', content: new X509Certificate(pem.content).raw }];
}

/** The header of a log, and lines from all over it. */
function thinned(bytes) {
  const lines = bytes.toString().split('\n');
  const step = Math.ceil(lines.length / LINES_KEPT);
  return Buffer.from(lines.filter((line, n) => line.startsWith('#') || n % step === 0).join('\n'));
}

/** Small, sound files of our own making, as `{ name, format, bytes }`. */
export async function loadCorpus() {
  const files = Object.entries(smallFiles).map(([name, content]) => ({ name, content }));
  files.push(...fixtureFiles());
  for (const { demo } of modules) files.push(...((await demo?.files?.(DEMO_DAY)) ?? []));

  const corpus = [];
  for (const { name, content } of files) {
    const bytes = Buffer.from(content);
    const { name: format, reads } = chooseImporter((await openFile({ name, bytes })).head);
    if (corpus.filter((file) => file.format === format).length >= FILES_A_FORMAT) continue;
    corpus.push({ name, format, bytes: reads === 'lines' ? thinned(bytes) : bytes });
  }
  return corpus;
}
