import ipaddr from 'ipaddr.js';
import type { Value } from '#contract/values/values.ts';
import { asList, asTexts } from '#server/lib/json.ts';
import type { ProviderCall } from './provider.ts';
import { jsonObject, requireOk, unexpected } from './replies.ts';
import { joinPath } from './service.ts';

const firstAddress = (value: Value): string => (value.type === 'cidr' ? value.first : value.text);

function fileFor(value: Value): string {
  if (value.type === 'domain') return 'dns.json';
  if (value.type === 'asn') return 'asn.json';
  return value.text.includes(':') ? 'ipv6.json' : 'ipv4.json';
}

/** How closely an entry's key fits the value, or 0 if it does not (RFC 9224). */
function fit(key: string, value: Value): number {
  if (value.type === 'domain') return `.${value.text}`.endsWith(`.${key}`) ? key.length : 0;
  if (value.type === 'asn') {
    const [first = NaN, last = first] = key.split('-').map(Number);
    return value.number >= first && value.number <= last ? 1 : 0;
  }
  if (!ipaddr.isValidCIDR(key)) return 0;
  const [base, bits] = ipaddr.parseCIDR(key);
  const address = ipaddr.parse(firstAddress(value));
  return address.kind() === base.kind() && address.match(base, bits) ? bits + 1 : 0;
}

/** The base address of the registry that holds the subject. Null if it runs no RDAP server. */
export async function findRdapServer(call: ProviderCall): Promise<string | null> {
  const url = joinPath(call.address, fileFor(call.subject));
  const entries = await call.remember(url, async () => {
    const { services } = jsonObject(requireOk(await call.outbound.http({ url }), { keyed: false }));
    if (!Array.isArray(services)) throw unexpected('');
    return services.map((entry) => asList(entry).map(asTexts));
  });

  let best = { closeness: 0, bases: [] as string[] };
  for (const [keys = [], bases = []] of entries) {
    const closeness = Math.max(0, ...keys.map((key) => fit(key.toLowerCase(), call.subject)));
    if (closeness > best.closeness) best = { closeness, bases };
  }
  return best.bases.find((base) => base.startsWith('https:')) ?? best.bases[0] ?? null;
}
