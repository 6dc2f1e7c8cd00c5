import { isRestricted } from '#contract/terms/intel.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { splitName } from '#contract/values/domains.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { tlpOfValues } from '#server/modules/intel/indicators/mentions.ts';
import { internalKeys } from '#server/modules/inventory/asset-facts.ts';
import { getTenant } from '#server/platform/auth/tenants.ts';
import { isPublicAddress } from '#server/platform/outbound/address-rules.ts';
import type { Services } from '#server/platform/services.ts';
import { valueKey } from '#server/records/keys.ts';
import { heldArtifacts } from './held-projects.ts';

export interface Withholding {
  reason: string;
  /** Not even a person may send it to a third party. */
  isPrivate: boolean;
}

const LOCAL_NAME = /\.(?:arpa|onion)$/;
const RESERVED_NAME = /\.(?:example|test|invalid)$/;

/** All that asking about a value can reveal: some providers are asked about a host's domain. */
function givenAway(value: Value): string[] {
  const { type, text } = hostOrSelf(value);
  return [value.text, text, ...(type === 'domain' ? [splitName(text).primaryDomain] : [])];
}

function addressOf(value: Value): string | null {
  if (value.type === 'cidr') return value.first;
  return value.type === 'ip' ? value.text : null;
}

function isPrivate(value: Value): boolean {
  const address = addressOf(value);
  if (address) return addressScope(address) !== 'public';
  if (value.type !== 'domain') return false;
  return !splitName(value.text).knownSuffix || LOCAL_NAME.test(value.text);
}

function isInvented(value: Value): boolean {
  const address = addressOf(value);
  return address ? !isPublicAddress(address) : RESERVED_NAME.test(value.text);
}

/** Those of the values that are never sent automatically, by their text. */
export async function findWithheld(
  services: Services,
  tenantId: number,
  values: readonly Value[],
): Promise<Map<string, Withholding>> {
  const hosts = values.map(hostOrSelf);
  const texts = [...new Set(values.flatMap(givenAway))];
  const held = await heldArtifacts(services.workspace, tenantId, texts);
  const markings = await tlpOfValues(services, tenantId, texts);
  const internal = new Set(await internalKeys(services.workspace, tenantId, hosts.map(valueKey)));
  const { demo } = await getTenant(services.workspace, tenantId);

  function reasonFor(value: Value, host: Value): string | null {
    const tlp = givenAway(value)
      .map((text) => markings.get(text) ?? null)
      .find(isRestricted);
    if (tlp) return `It is marked TLP:${tlp.toUpperCase()}.`;
    if (givenAway(value).some((text) => held.has(text))) {
      return 'It is in a project that is held to stored data.';
    }
    if (internal.has(valueKey(host))) return 'It is an internal asset.';
    return demo !== 'absent' && isInvented(host) ? 'It is invented, like all demo data.' : null;
  }

  const withheld = new Map<string, Withholding>();
  for (const value of values) {
    const host = hostOrSelf(value);
    const noun = host.type === 'domain' ? 'name' : 'address';
    const reason = isPrivate(host) ? `It is a private ${noun}.` : reasonFor(value, host);
    if (reason) withheld.set(value.text, { reason, isPrivate: isPrivate(host) });
  }
  return withheld;
}

/** Whether a withheld value may go to this party after all. */
export function mayOverride(
  withholding: Withholding | undefined,
  party: 'provider' | 'target',
  anyway: boolean,
): boolean {
  return !withholding || (anyway && (party === 'target' || !withholding.isPrivate));
}
