import type { RegistrationField, RegistrationSearchField } from '#contract/terms/registration.ts';
import { refang } from '#contract/values/defang.ts';
import { readValue } from '#contract/values/values.ts';
import { invalid } from '#server/platform/errors.ts';
import { foldText } from '#server/records/fold-text.ts';
import type { Key } from '#server/records/keys.ts';
import {
  registrationFieldKey,
  registrationFieldValues,
} from '#server/records/registrations/registration-facts.ts';
import { distinctSubjects } from '#server/store/sightings/distinct-subjects.ts';
import type { Listing, Selection } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import { readVersions, type Version } from './read.ts';

export interface Match {
  /** The newest version that has the value. */
  version: Version;
  current: boolean;
  matches: { field: RegistrationField; value: string }[];
}

const SHORTEST_KEYWORD = 3;
const WRITTEN_PHONE = /^\+[\d\s().-]{4,}$/;

/** The `registration` sightings that hold a value in a field, or a keyword in any. */
export async function selectRegistrations(
  { sightings, sources }: View,
  field: RegistrationSearchField,
  query: string,
): Promise<{ selection: Selection & { keys: Key[] }; partial: boolean }> {
  const base = { sources, kinds: ['registration'], side: 'value' } as const;
  if (field !== 'keyword') {
    const spellings = [query, readValue(query)?.text ?? query];
    const keys = [...new Set(spellings.map((text) => registrationFieldKey(field, text)))];
    return { selection: { ...base, attributes: [field], keys }, partial: false };
  }
  const keyword = WRITTEN_PHONE.test(query) ? query.replace(/\D/g, '') : foldText(refang(query));
  if (keyword.length < SHORTEST_KEYWORD) throw invalid('Give at least three characters.', 'query');
  const { keys, partial } = await sightings.findTerms('registration', keyword);
  return { selection: { ...base, keys }, partial };
}

/** One match for each domain, network or AS that has or once had the value. */
export async function searchRegistrations(
  view: View,
  { field, query }: { field: RegistrationSearchField; query: string },
  listing: Listing = {},
): Promise<{ total: number; partial: boolean; results: Match[] }> {
  const { selection, partial } = await selectRegistrations(view, field, query);
  const found = await view.sightings.list(selection, {
    ...listing,
    distinct: distinctSubjects(selection),
  });
  const subjects = found.records.map(({ subject }) => subject);
  const histories = await readVersions(view, subjects);

  const wanted = new Set(selection.keys);
  function matchesIn(version: Version): Match['matches'] {
    const matches = new Map<string, Match['matches'][number]>();
    for (const [name, value] of registrationFieldValues(version)) {
      const key = registrationFieldKey(name, value);
      const isAsked = field === 'keyword' || field === name;
      if (isAsked && wanted.has(key)) matches.set(name + key, { field: name, value });
    }
    return [...matches.values()];
  }

  const results = subjects.flatMap((subject) => {
    const versions = histories.get(subject) ?? [];
    const version = versions.find((each) => matchesIn(each).length > 0) ?? versions[0];
    if (!version) return [];
    return [{ version, current: version === versions[0], matches: matchesIn(version) }];
  });
  return { total: found.total, partial, results };
}
