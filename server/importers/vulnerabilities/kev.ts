import { readTime } from '#contract/time.ts';
import type { Entry, EntryImporter, FileContent } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, requireTime } from '#server/importers/json.ts';
import { hasHeader, tableRows } from '#server/importers/table.ts';
import { asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import type { Sink } from '#server/records/sink.ts';
import { type KevRecord, readCwes, requireCveId } from '#server/records/vulnerabilities.ts';

const FIELDS = [
  'cveID',
  'vendorProject',
  'product',
  'vulnerabilityName',
  'dateAdded',
  'shortDescription',
  'requiredAction',
  'dueDate',
  'knownRansomwareCampaignUse',
  'cwes',
];
const LAYOUT = {
  columns: Object.fromEntries(FIELDS.map((field) => [field, [field]])),
  required: ['cveID', 'dateAdded'],
};

function readRecord(entry: JsonObject, released: number | null): KevRecord {
  const text = (field: string): string => asText(entry[field])?.trim() ?? '';
  return {
    id: requireCveId(entry.cveID, 'cveID'),
    name: text('vulnerabilityName'),
    vendor: text('vendorProject'),
    product: text('product'),
    description: text('shortDescription'),
    action: text('requiredAction'),
    added: requireTime(entry.dateAdded, 'dateAdded'),
    due: readTime(entry.dueDate),
    ransomware: text('knownRansomwareCampaignUse').toLowerCase() === 'known',
    cwes: readCwes(asTexts(entry.cwes).flatMap((cwes) => cwes.split(','))),
    released,
  };
}

async function* csvEntries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  for await (const row of tableRows(file, LAYOUT, sink)) {
    const entry = Object.fromEntries(FIELDS.map((field) => [field, row.get(field)]));
    yield { position: row.position, read: () => sink.reference('kev', readRecord(entry, null)) };
  }
}

export const kev: EntryImporter = {
  name: 'kev',
  label: 'CISA KEV',
  howTo: 'Download the Known Exploited Vulnerabilities catalogue from cisa.gov, as JSON or CSV.',
  source: { name: 'cisa-kev', kind: 'feed' },
  reads: 'entries',
  detect: (head) =>
    headHasKeys(head, 'catalogVersion', 'vulnerabilities') ||
    headHasKeys(head, 'cveID', 'dateAdded') ||
    (/dateAdded/i.test(head.text) && hasHeader(head, LAYOUT)),
  entries(file, sink) {
    if (!headHasKeys(file.head)) return csvEntries(file, sink);
    const released = readTime(/"dateReleased"\s*:\s*"([^"]*)"/.exec(file.head.text)?.[1]);
    const read = (entry: JsonObject): void => sink.reference('kev', readRecord(entry, released));
    const under = headHasKeys(file.head, 'vulnerabilities') ? ['vulnerabilities'] : [];
    return jsonEntries(file, sink, read, under);
  },
};
