import { type AddressScope, addressScope } from '#contract/values/addresses.ts';
import { type Key, keyText } from './keys.ts';

/** The key's type and its first 16 bits. */
const PREFIX_LENGTH = 5;
const scopes = new Map<number, AddressScope>();

/** Every range with a scope is at least a /16, but for ::, ::1 and 255.255.255.255. */
const hasSingleAddresses = (prefix: number): boolean => prefix === 0x60000 || prefix === 0x4ffff;

/** As `addressScope`, which is too slow to ask for each line of a log. */
export function scopeOf(address: Key): AddressScope {
  let prefix = 0;
  for (let index = 0; index < PREFIX_LENGTH; index++) {
    const code = address.charCodeAt(index);
    prefix = prefix * 16 + (code & 15) + (code >> 6) * 9;
  }

  let scope = scopes.get(prefix);
  if (!scope) {
    scope = addressScope(keyText(address));
    if (!hasSingleAddresses(prefix)) scopes.set(prefix, scope);
  }
  return scope;
}
