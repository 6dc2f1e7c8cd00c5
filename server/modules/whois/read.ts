import { comparableStatus } from '#contract/terms/registration.ts';
import { cidrsAround } from '#contract/values/addresses.ts';
import { splitName } from '#contract/values/domains.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { type Key, nameKey, parentKeys, textKey } from '#server/records/keys.ts';
import { rangeHolds } from '#server/records/registration-subject.ts';
import type { Registration } from '#server/records/registration.ts';
import type { StoredDocument } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';

/** A registration as it stood over a period. */
export interface Version extends Registration {
  sources: number[];
  firstSeen: number;
  lastSeen: number;
}

/** The raw text differs each time that a registry is asked, if only in its time stamp. */
function contentOf(record: Registration): string {
  const statuses = record.statuses.map(comparableStatus).sort();
  return JSON.stringify({ ...record, statuses, rawText: '' });
}

/** Takes documents newest first, and makes one version of each run that says the same. */
function toVersions(documents: readonly StoredDocument<Registration>[]): Version[] {
  const versions: Version[] = [];
  let content = '';
  for (const { body, source, firstSeen, lastSeen } of documents) {
    const version = versions.at(-1);
    if (version && contentOf(body) === content) {
      version.firstSeen = Math.min(version.firstSeen, firstSeen);
      if (!version.sources.includes(source)) version.sources.push(source);
    } else {
      versions.push({ ...body, sources: [source], firstSeen, lastSeen });
      content = contentOf(body);
    }
  }
  return versions;
}

/** The versions stored under each key, newest first. */
export async function readVersions(view: View, keys: readonly Key[]): Promise<Map<Key, Version[]>> {
  const { sightings, sources } = view;
  const documents = await sightings.documents<Registration>({
    kind: 'registration',
    sources,
    keys,
  });
  const byKey = new Map<Key, StoredDocument<Registration>[]>();
  for (const document of documents) {
    const stored = byKey.get(document.key) ?? [];
    stored.push(document);
    byKey.set(document.key, stored);
  }
  return new Map([...byKey].map(([key, stored]) => [key, toVersions(stored)]));
}

/** The keys under which a value's registration may be, most specific first. */
function candidateKeys(value: Value): Key[] {
  if (value.type === 'asn') return [textKey(value.text)];
  if (value.type === 'ip' || value.type === 'cidr') {
    const first = value.type === 'ip' ? value.text : value.first;
    return cidrsAround(first).map(textKey);
  }
  const key = value.type === 'domain' ? nameKey(value.text) : null;
  if (!key) return [];
  // Some registrable domains, such as uk.com, sell the names beneath them.
  const domain = nameKey(splitName(value.text).primaryDomain) ?? key;
  return [key, ...parentKeys(key)].filter((parent) => parent.startsWith(domain));
}

function covers({ range }: Version, value: Value): boolean {
  const ends = value.type === 'cidr' ? [value.first, value.last] : [value.text];
  return range === null || ends.every((end) => rangeHolds(range, end));
}

/**
 * The history of each value, newest first, by its text. A host gets its domain's and an address
 * its smallest network's. Values with no registration are left out.
 */
export async function readHistories(
  view: View,
  values: readonly Value[],
): Promise<Map<string, [Version, ...Version[]]>> {
  const asked = values.map((value) => {
    const subject = hostOrSelf(value);
    return { text: value.text, subject, keys: candidateKeys(subject) };
  });
  const stored = await readVersions(view, [...new Set(asked.flatMap(({ keys }) => keys))]);

  const histories = new Map<string, [Version, ...Version[]]>();
  for (const { text, subject, keys } of asked) {
    const [latest, ...earlier] =
      keys
        .map((key) => stored.get(key)?.filter((version) => covers(version, subject)) ?? [])
        .find((versions) => versions.length > 0) ?? [];
    if (latest) histories.set(text, [latest, ...earlier]);
  }
  return histories;
}

export async function readHistory(view: View, value: Value): Promise<Version[]> {
  return (await readHistories(view, [value])).get(value.text) ?? [];
}
