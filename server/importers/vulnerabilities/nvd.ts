import { readTime } from '#contract/time.ts';
import type { EntryImporter, FileHead } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys } from '#server/importers/json.ts';
import { asObject, asObjects, isObject, type JsonObject } from '#server/lib/json.ts';
import { type CveRecord, readCwes, requireCveId } from '#server/records/vulnerabilities.ts';
import { readAffected, readConfigurations } from './applicability.ts';
import { englishText, optionalTime, readCvss, referenceUrls } from './cve-fields.ts';

/** NVD's own score where there is one: a secondary score may be listed before it. */
function baseScore(...lists: unknown[]): number | null {
  const metrics = lists.flatMap(asObjects);
  const chosen = metrics.find(({ type }) => type === 'Primary') ?? metrics[0];
  return readCvss(asObject(chosen?.cvssData).baseScore);
}

function readRecord(entry: JsonObject): CveRecord {
  const cve = isObject(entry.cve) ? entry.cve : entry;
  const metrics = asObject(cve.metrics);
  const weaknesses = asObjects(cve.weaknesses).flatMap(({ description }) => asObjects(description));
  return {
    id: requireCveId(cve.id, 'id'),
    origin: 'nvd',
    rejected: cve.vulnStatus === 'Rejected',
    description: englishText(cve.descriptions),
    cwes: readCwes(weaknesses.map(({ value }) => value)),
    references: referenceUrls(cve.references),
    cvss2: baseScore(metrics.cvssMetricV2),
    cvss3: baseScore(metrics.cvssMetricV31, metrics.cvssMetricV30),
    cvss4: baseScore(metrics.cvssMetricV40),
    reserved: null,
    published: optionalTime(cve.published, 'published'),
    modified: optionalTime(cve.lastModified, 'lastModified'),
    exploitedSince: readTime(cve.cisaExploitAdd),
    configurations: readConfigurations(cve.configurations),
    affected: asObjects(cve.affected).flatMap(({ affectedData }) => readAffected(affectedData)),
  };
}

const LIST_KEYS = ['vulnerabilities', 'cve_items'];

function isList(head: FileHead): boolean {
  return LIST_KEYS.some((key) => headHasKeys(head, key));
}

export const nvd: EntryImporter = {
  name: 'nvd',
  label: 'NVD 2.0',
  howTo: 'Download a nvdcve-2.0 feed file from nvd.nist.gov, or save a reply of its CVE API.',
  source: { name: 'nvd', kind: 'feed' },
  reads: 'entries',
  detect: (head) =>
    (headHasKeys(head, 'format') && /"format"\s*:\s*"NVD_CVE"/.test(head.text)) ||
    (headHasKeys(head, 'descriptions', 'lastModified') && /"id"\s*:\s*"CVE-/.test(head.text)),
  entries(file, sink) {
    const read = (entry: JsonObject): void => sink.reference('cve', readRecord(entry));
    return jsonEntries(file, sink, read, isList(file.head) ? LIST_KEYS : []);
  },
};
