import { readTime } from '#contract/time.ts';
import { cidrsAround } from '#contract/values/addresses.ts';
import { splitName } from '#contract/values/domains.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { type Key, nameKey, parentKeys, textKey } from '#server/records/keys.ts';
import { rangeHolds } from '#server/records/registrations/registration-subject.ts';
import {
  NO_REGISTRATION,
  type NoRegistration,
  type Registration,
} from '#server/records/registrations/registration.ts';
import type { StoredDocument } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import { toVersions, type Version } from './versions.ts';

export type { Version };

/** A registry's word that a domain was not registered. */
export type Absence = StoredDocument<NoRegistration>;

/** Whether something is registered now. All that judges by a registration reads this. */
export type Current = {
  /** The versions from before the domain was last found not registered, newest first. */
  ended: Version[];
} & (
  | {
      state: 'registered';
      version: Version;
      /** Of the present registration, newest first. */
      versions: Version[];
      /** The last time that it was found not registered, before this registration. */
      absence?: Absence;
    }
  | { state: 'not-registered'; versions: []; absence: Absence }
);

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

/** A host gets its domain's history and an address its smallest network's. */
async function readHistories(view: View, values: readonly Value[]): Promise<Version[][]> {
  const asked = values
    .map(hostOrSelf)
    .map((subject) => ({ subject, keys: candidateKeys(subject) }));
  const stored = await readVersions(view, [...new Set(asked.flatMap(({ keys }) => keys))]);
  return asked.map(
    ({ subject, keys }) =>
      keys
        .map((key) => stored.get(key)?.filter((version) => covers(version, subject)) ?? [])
        .find((versions) => versions.length > 0) ?? [],
  );
}

/** The latest time that each domain was found not registered. */
async function readAbsences(view: View, keys: readonly Key[]): Promise<Map<Key, Absence>> {
  if (keys.length === 0) return new Map();
  const selection = { kind: NO_REGISTRATION, sources: view.sources, keys };
  const stored = await view.sightings.documents<NoRegistration>(selection);
  return new Map(stored.toReversed().map((absence) => [absence.key, absence]));
}

function toCurrent(history: Version[], absence: Absence | undefined): Current | null {
  const versions = history.filter(({ lastSeen }) => !absence || lastSeen >= absence.lastSeen);
  const [version] = versions;
  const ended = history.slice(versions.length);
  if (version) return { state: 'registered', version, versions, ended, absence };
  return absence ? { state: 'not-registered', versions: [], ended, absence } : null;
}

function domainKeyOf(value: Value): Key | null {
  const host = hostOrSelf(value);
  return host.type === 'domain' ? nameKey(splitName(host.text).primaryDomain) : null;
}

/** By the text of each value. Those of which no registry has said anything are left out. */
export async function readCurrent(
  view: View,
  values: readonly Value[],
): Promise<Map<string, Current>> {
  if (values.length === 0) return new Map();
  const domains = values.map(domainKeyOf);
  const histories = await readHistories(view, values);
  const absences = await readAbsences(view, [...new Set(domains.filter((key) => key !== null))]);

  const found = new Map<string, Current>();
  for (const [index, { text }] of values.entries()) {
    const domain = domains[index];
    const current = toCurrent(histories[index] ?? [], domain ? absences.get(domain) : undefined);
    if (current) found.set(text, current);
  }
  return found;
}

/** As `readCurrent`, for the keys of registrable domains. */
export async function readCurrentByKey(
  view: View,
  keys: readonly Key[],
): Promise<Map<Key, Current>> {
  if (keys.length === 0) return new Map();
  const histories = await readVersions(view, keys);
  const absences = await readAbsences(view, keys);

  const found = new Map<Key, Current>();
  for (const key of keys) {
    const current = toCurrent(histories.get(key) ?? [], absences.get(key));
    if (current) found.set(key, current);
  }
  return found;
}

/** When the present registration began, by its latest record that gives the date. */
export function registeredSince(
  current: Current | undefined,
): { time: number; source: number } | null {
  for (const { registered, sources } of current?.versions ?? []) {
    const [time, source] = [readTime(registered), sources[0]];
    if (time !== null && source !== undefined) return { time, source };
  }
  return null;
}
