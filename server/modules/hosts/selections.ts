import { splitName } from '#contract/values/domains.ts';
import { readName } from '#contract/values/names.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { withoutWildcard } from '#server/modules/lookup/names.ts';
import { invalid } from '#server/platform/errors.ts';
import { componentRange } from '#server/records/components.ts';
import type { Kind } from '#server/records/fact.ts';
import { beneath, hostKey, keyType, textKey, within } from '#server/records/keys.ts';
import type { Selection } from '#server/store/sightings/model.ts';
import type { SightingsStore } from '#server/store/sightings/store.ts';

/** A selection, before it is limited to the sources of one reader. */
export type Sought = Omit<Selection, 'sources'>;

/** An address, the addresses of a block, or a name with those beneath it. */
export function keysOfHost(query: Value): Selection['keys'] {
  const value = hostOrSelf(query);
  if (value.type === 'cidr') return within(value);
  const { text } = value.type === 'domain' ? withoutWildcard(value) : value;
  const key = hostKey(text);
  if (!key) throw invalid(`${text} is not a name or an address.`, 'query');
  // The names beneath a public suffix have nothing to do with each other.
  const hasSubdomains = value.type === 'domain' && splitName(text).kind !== 'suffix';
  return hasSubdomains ? { from: key, to: beneath(key).to } : [key];
}

export function attributesOf(kind: Kind, query: Value): Sought {
  return { kinds: [kind], side: 'subject', keys: keysOfHost(query) };
}

export function pairsOf(query: Value, direction: 'children' | 'parents'): Sought {
  const side = direction === 'children' ? 'subject' : 'value';
  return { kinds: ['pair'], side, keys: keysOfHost(query) };
}

/**
 * Limits what is sought to some sources. The store keeps totals for one busy key but not for a
 * range, so a busy name with nothing beneath it is asked for by itself.
 */
export async function selectionOf(
  store: SightingsStore,
  sources: readonly number[],
  sought: Sought,
): Promise<Selection> {
  const selection = { ...sought, sources };
  const { keys } = selection;
  if (!('from' in keys) || keyType(keys.from) !== 'domain') return selection;

  const alone = { ...selection, keys: [keys.from] };
  if (await store.fewRows(alone)) return selection;
  const others = await store.distinct({ ...selection, keys: beneath(keys.from) }, 'subject', 1);
  return others.length === 0 ? alone : selection;
}

export function withComponent(name: string, version?: string): Sought {
  return { kinds: ['component'], side: 'value', keys: componentRange(name, version) };
}

/** Other services keep trackers in lower case, so people paste them so. */
export function withTracker(identifier: string, type?: string): Sought {
  const spellings = new Set([identifier, identifier.toUpperCase(), identifier.toLowerCase()]);
  const attributes = type ? [type] : undefined;
  return { kinds: ['tracker'], side: 'value', keys: [...spellings].map(textKey), attributes };
}

export function withCookie(name: string): Sought {
  return { kinds: ['cookie'], side: 'value', keys: [textKey(name)] };
}

export function withCookieDomain(domain: string): Sought {
  const normal = readName(domain.replace(/^\./, '')) ?? domain;
  return { kinds: ['cookie-domain'], side: 'value', keys: [textKey(normal)] };
}
