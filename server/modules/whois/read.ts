import { cidrsAround } from '#contract/values/addresses.ts';
import { splitName } from '#contract/values/domains.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { type Key, nameKey, parentKeys, textKey } from '#server/records/keys.ts';
import { rangeHolds } from '#server/records/registration-subject.ts';
import {
  NO_REGISTRATION,
  type NoRegistration,
  type Registration,
} from '#server/records/registration.ts';
import type { StoredDocument } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import { toVersions, type Version } from './versions.ts';

export type { Version };

/** A registry's word that a domain was not registered. */
export type Absence = StoredDocument<NoRegistration>;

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

/** The latest time that each value's domain was found not registered, by the value's text. */
export async function readAbsences(
  { sightings, sources }: View,
  values: readonly Value[],
): Promise<Map<string, Absence>> {
  const asked = values.flatMap((value) => {
    const host = hostOrSelf(value);
    const key = host.type === 'domain' && nameKey(splitName(host.text).primaryDomain);
    return key ? [{ text: value.text, key }] : [];
  });
  if (asked.length === 0) return new Map();

  const keys = [...new Set(asked.map(({ key }) => key))];
  const stored = await sightings.documents<NoRegistration>({
    kind: NO_REGISTRATION,
    sources,
    keys,
  });
  const latest = new Map(stored.toReversed().map((absence) => [absence.key, absence]));
  return new Map(
    asked.flatMap(({ text, key }) => {
      const absence = latest.get(key);
      return absence ? [[text, absence] as const] : [];
    }),
  );
}

/** Whether no registration was seen after the registry said that there was none. */
export function stillHolds(
  absence: Absence | undefined,
  latest: Version | undefined,
): absence is Absence {
  return absence !== undefined && absence.lastSeen > (latest?.lastSeen ?? 0);
}

export async function readHistory(view: View, value: Value): Promise<Version[]> {
  return (await readHistories(view, [value])).get(value.text) ?? [];
}
