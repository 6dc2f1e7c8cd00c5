import { splitName } from '#contract/values/domains.ts';
import { presentedIds, readCertificates } from '#server/modules/certificates/read.ts';
import { hostKey, type Key, textKey } from '#server/records/keys.ts';
import type { View } from '#server/store/sources/view.ts';
import { type Lens, LENSES } from './lenses.ts';
import type { Watched } from './monitor.ts';

/** What there is to look at for one monitor. */
export interface Focus {
  monitor: Watched;
  keys: Map<Lens, Set<Key>>;
  registration: boolean;
}

export function lensesOf({ type }: Watched): Lens[] {
  return LENSES.filter(({ types }) => types.includes(type));
}

/** The key of a host, or every id under which a certificate may be presented. */
export async function keysOf(view: View, { type, query }: Watched): Promise<Key[]> {
  if (type === 'domain' || type === 'ip') return [hostKey(query) ?? textKey(query)];
  const known = await readCertificates(view, [query]);
  const ids = await presentedIds(view, [...known.values()]);
  return [...new Set([query, ...ids.flat()])].map(textKey);
}

/** Where the registration of a monitored name may be stored. */
export function registrationKeysOf({ type, query }: Watched): Key[] {
  if (type !== 'domain') return [];
  const names = new Set([query, splitName(query).primaryDomain]);
  return [...names].flatMap((name) => hostKey(name) ?? []);
}

/** All that is stored of a monitor's value. It is partial if a keyword matches too much. */
export async function wholeFocus(
  view: View,
  monitor: Watched,
): Promise<Focus & { partial: boolean }> {
  const keys = new Map<Lens, Set<Key>>();
  let partial = false;
  for (const lens of lensesOf(monitor)) {
    const terms = lens.family && (await view.sightings.findTerms(lens.family, monitor.query));
    keys.set(lens, new Set(terms ? terms.keys : await keysOf(view, monitor)));
    partial ||= terms?.partial ?? false;
  }
  return { monitor, keys, registration: monitor.type === 'domain', partial };
}
