import { UNCLEAR_LIST } from '#contract/terms/sources.ts';
import { type FileHead, type Importer, UnreadableFile } from '#server/importers/importer.ts';
import { judgeList } from '#server/importers/intel/list-detection.ts';
import { fitToLayout } from '#server/importers/json-log.ts';
import { importers } from '#server/importers/registry.ts';
import type { InputFile } from './content.ts';

export const UNKNOWN_FORMAT =
  'The format of this file is not one that Spoor reads. If it lists threats, give `--format indicator-list`. If it is a log in CSV or JSON, map its columns: `--format mapped --dry-run` gives a guess.';

const OTHER_COMPRESSION: Record<string, string> = {
  '425a68': 'bzip2',
  fd377a58: 'xz',
  '28b52ffd': 'zstd',
  '377abcaf': '7-Zip',
  '52617221': 'RAR',
};

export function importerNamed(format: string): Importer {
  const importer = importers.find(({ name }) => name === format);
  if (importer) return importer;
  const names = importers.map(({ name }) => name).join(', ');
  throw new UnreadableFile(`There is no format "${format}". The formats are: ${names}.`);
}

export function isEmpty(head: FileHead): boolean {
  return head.complete && head.text.trim() === '';
}

/** A scanner that finds nothing may write an empty file, which can be declared complete. */
export function isCleanScan({ completeFor = [] }: InputFile, head: FileHead): boolean {
  return completeFor.length > 0 && isEmpty(head);
}

/**
 * The importer for a file, by its content unless a format is named. Otherwise, why there is none.
 * Whoever added a feed has said that its bare list holds threats.
 */
export function chooseImporter(head: FileHead, format?: string, isFeed = false): Importer {
  if (isEmpty(head)) throw new UnreadableFile('The file is empty.');
  if (format) return fitToLayout(importerNamed(format), head);

  const importer = importers.find((candidate) => candidate.detect(head));
  if (importer) return fitToLayout(importer, head);

  if (judgeList(head) === 'unclear') {
    if (isFeed) return importerNamed('indicator-list');
    throw new UnreadableFile(UNCLEAR_LIST);
  }

  const magic = Buffer.from(head.bytes.subarray(0, 4)).toString('hex');
  const [, compression] =
    Object.entries(OTHER_COMPRESSION).find(([start]) => magic.startsWith(start)) ?? [];
  throw new UnreadableFile(
    compression
      ? `The file is compressed with ${compression}. Unpack it first, or use gzip.`
      : UNKNOWN_FORMAT,
  );
}
