import type { Value } from '#contract/values/values.ts';
import { placeValue, rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { EventSearch } from '#server/modules/lookup/event-values.ts';
import type { EventSelection, Keys } from '#server/store/events/model.ts';

/** The keys of a name, an address or a block. */
export function keysOfHost(value: Value, subdomains = true): Keys {
  const range = rangeOfKey(placeValue(value.text).key);
  const isOne = range.from === range.to || (value.type === 'domain' && !subdomains);
  return isOne ? [range.from] : range;
}

/** Selects the events that show a value. */
export async function selectValue(
  intel: IntelView,
  value: Value,
  subdomains = true,
): Promise<Pick<EventSelection, 'hosts' | 'anyOf' | 'values' | 'allOf'>> {
  if (value.type !== 'hash' && value.type !== 'url') {
    return { hosts: keysOfHost(value, subdomains) };
  }
  const view = { sightings: intel.services.sightings, sources: intel.sourceIds };
  const search = await EventSearch.withAliases(view, [value]);
  const queryHash = search.queryTest();
  return { ...search.selection, allOf: queryHash && { queryHash } };
}
