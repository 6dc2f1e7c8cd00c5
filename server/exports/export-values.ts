import type { z } from 'zod';
import type { download } from '#contract/fields.ts';
import type { ExportFormat } from '#contract/terms/exports.ts';
import { toMisp } from './misp.ts';
import { toBlocklist, toJson, toTable } from './plain.ts';
import { toStix } from './stix.ts';
import type { ValueList } from './value-list.ts';

interface Writer {
  ending: string;
  type: string;
  write: (list: ValueList) => Iterable<string>;
}

const WRITERS: Record<ExportFormat, Writer> = {
  csv: { ending: 'csv', type: 'text/csv', write: toTable },
  json: { ending: 'json', type: 'application/json', write: toJson },
  blocklist: { ending: 'txt', type: 'text/plain', write: toBlocklist },
  stix: { ending: 'stix.json', type: 'application/json', write: toStix },
  misp: { ending: 'misp.json', type: 'application/json', write: toMisp },
};

/** The answer of a route whose output is `download`. */
export function exportValues(format: ExportFormat, list: ValueList): z.output<typeof download> {
  const { ending, type, write } = WRITERS[format];
  const words = list.title.toLowerCase().match(/[a-z0-9]+/g) ?? ['export'];
  const name = words.join('-').slice(0, 80);
  return { fileName: `${name}.${ending}`, type: `${type}; charset=utf-8`, body: write(list) };
}
