import type { Value } from '#contract/values/values.ts';
import { placeValue, rangeOfKey } from '#server/modules/intel/indicators/keys.ts';
import { storedUrl } from '#server/records/event.ts';
import type { EventSelection, Field, Keys, TextField } from '#server/store/events/model.ts';

/** Where a hash of each length can stand. */
const HASH_FIELDS: Record<string, TextField[]> = {
  md5: ['md5', 'ja3', 'ja3s'],
  sha1: ['sha1', 'certificate'],
  sha256: ['sha256', 'certificate'],
};

/** The keys of a name, an address or a block. */
export function keysOfHost(value: Value, subdomains = true): Keys {
  const range = rangeOfKey(placeValue(value.text).key);
  const isOne = range.from === range.to || (value.type === 'domain' && !subdomains);
  return isOne ? [range.from] : range;
}

/** How events that show a value are selected, and the fields in which a log could have shown it. */
export function selectValue(
  value: Value,
  subdomains: boolean,
): { selection: Pick<EventSelection, 'hosts' | 'anyOf' | 'allOf'>; fields: Field[] } {
  if (value.type === 'hash') {
    const fields = HASH_FIELDS[value.algorithm] ?? [];
    const tests = fields.map((field) => [field, (text: string) => text === value.text]);
    return { selection: { anyOf: Object.fromEntries(tests) }, fields };
  }
  if (value.type === 'url') {
    // A URL without a query stands for its page with any query.
    const { url, queryHash } = storedUrl(value.text) ?? {};
    const query = queryHash ? { queryHash: (text: string) => text === queryHash } : {};
    return { selection: { allOf: { url: (text) => text === url, ...query } }, fields: ['url'] };
  }
  const fields: Field[] = [value.type === 'domain' ? 'name' : 'addresses'];
  return { selection: { hosts: keysOfHost(value, subdomains) }, fields };
}
