import { readTime } from '#contract/time.ts';
import type { EntryImporter } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys } from '#server/importers/json.ts';
import { asObject, asObjects, type JsonObject } from '#server/lib/json.ts';
import { type CveRecord, readCwes, requireCveId } from '#server/records/vulnerabilities.ts';
import { readAffected, readConfigurations } from './applicability.ts';
import { englishText, optionalTime, readCvss, referenceUrls } from './cve-fields.ts';

function baseScore(metrics: JsonObject[], ...fields: string[]): number | null {
  const scores = metrics.flatMap((metric) =>
    fields.flatMap((field) => readCvss(asObject(metric[field]).baseScore) ?? []),
  );
  return scores[0] ?? null;
}

function readRecord(entry: JsonObject): CveRecord {
  const metadata = asObject(entry.cveMetadata);
  const { cna, adp } = asObject(entry.containers);
  const author = asObject(cna);
  // The author comes first, so its score wins over one that CISA added.
  const containers = [author, ...asObjects(adp)];
  const all = (field: string): JsonObject[] => containers.flatMap((each) => asObjects(each[field]));

  const metrics = all('metrics');
  const kev = metrics.map(({ other }) => asObject(other)).find(({ type }) => type === 'kev');
  const problems = all('problemTypes').flatMap(({ descriptions }) => asObjects(descriptions));
  return {
    id: requireCveId(metadata.cveId, 'cveMetadata.cveId'),
    origin: 'cve5',
    rejected: metadata.state === 'REJECTED',
    description: englishText(author.descriptions ?? author.rejectedReasons),
    cwes: readCwes(problems.map(({ cweId }) => cweId)),
    references: referenceUrls(all('references')),
    cvss2: baseScore(metrics, 'cvssV2_0'),
    cvss3: baseScore(metrics, 'cvssV3_1', 'cvssV3_0'),
    cvss4: baseScore(metrics, 'cvssV4_0'),
    reserved: readTime(metadata.dateReserved),
    published: optionalTime(metadata.datePublished, 'datePublished'),
    modified: optionalTime(metadata.dateUpdated, 'dateUpdated'),
    exploitedSince: readTime(asObject(kev?.content).dateAdded),
    configurations: readConfigurations(all('cpeApplicability')),
    affected: [
      ...readAffected(author.affected),
      ...asObjects(adp)
        .flatMap(({ affected }) => readAffected(affected))
        .map((entry) => ({ ...entry, isAdded: true as const })),
    ],
  };
}

export const cve5: EntryImporter = {
  name: 'cve5',
  label: 'CVE JSON 5',
  howTo: 'Use the files of CVEProject/cvelistV5 or cisagov/vulnrichment, one or a whole folder.',
  source: { name: 'cve-list', kind: 'feed' },
  reads: 'entries',
  detect: (head) => headHasKeys(head, 'cveMetadata') || headHasKeys(head, 'containers', 'cna'),
  entries: (file, sink) =>
    jsonEntries(file, sink, (entry) => sink.reference('cve', readRecord(entry))),
};
