import type { Value } from '#contract/values/values.ts';
import { readRdap } from '#server/importers/registration/rdap.ts';
import { asObjects, asText, type JsonObject } from '#server/lib/json.ts';
import { sendRegistration } from '#server/records/registration-facts.ts';
import type { Registration, RegistryReply } from '#server/records/registration.ts';
import { type Provider, type ProviderCall, registeredDomain } from './provider.ts';
import { findRdapServer } from './rdap-bootstrap.ts';
import { isUnknown, jsonObject, requireOk } from './replies.ts';
import { joinPath, ServiceFault } from './service.ts';
import { askWhois, whoisServer } from './whois.ts';

const WHOIS_ROOT = 'whois://whois.iana.org';

function pathOf(value: Value): string {
  if (value.type === 'asn') return `autnum/${value.number}`;
  return `${value.type === 'domain' ? 'domain' : 'ip'}/${value.text}`;
}

async function fetchRecord(
  { outbound }: ProviderCall,
  url: string,
  referred = false,
): Promise<JsonObject | null> {
  const reply = await outbound.http({
    url,
    referred,
    headers: { accept: 'application/rdap+json' },
  });
  // Many registries send no body with a 404.
  return isUnknown(reply, /^/) ? null : jsonObject(requireOk(reply, { keyed: false }));
}

function registrarLink(record: JsonObject): string | null {
  const related = asObjects(record.links).filter(({ rel }) => rel === 'related');
  return (
    related.map(({ href }) => asText(href) ?? '').find((href) => /\/domain\//i.test(href)) ?? null
  );
}

async function askRdap(call: ProviderCall, server: string): Promise<RegistryReply> {
  const record = await fetchRecord(call, joinPath(server, pathOf(call.subject)));
  if (!record) return { outcome: 'not-found', reason: 'the registry has no such record' };
  // A registry that keeps no contacts links to the registrar, which does. If that call fails, so
  // does the whole: the thinner record would read as a change.
  const link = call.subject.type === 'domain' && registrarLink(record);
  const fuller = link ? await fetchRecord(call, link, true) : null;
  const reply = fuller && readRdap(fuller);
  return reply?.outcome === 'found' ? reply : readRdap(record);
}

async function askRegistry(call: ProviderCall): Promise<RegistryReply> {
  const server = await findRdapServer(call);
  if (server) return askRdap(call, server);
  const root = whoisServer(call.addresses.whois ?? WHOIS_ROOT);
  if (!root) throw new ServiceFault('failed', 'The WHOIS root must be a whois:// address.');
  return askWhois(call.outbound, root, call.subject);
}

export const rdap: Provider = {
  name: 'rdap',
  label: 'RDAP and WHOIS',
  description: 'The registration of a domain, a network or an AS, from its registry.',
  website: 'https://www.iana.org/',
  address: 'https://data.iana.org/rdap',
  party: 'provider',
  sourceKind: 'provider',
  topics: ['registration'],
  perMinute: 60,

  subjectOf(value) {
    if (value.type === 'domain') return registeredDomain(value);
    return ['ip', 'cidr', 'asn'].includes(value.type) ? value.text : null;
  },

  async *ask(call) {
    const reply = await askRegistry(call);
    if (reply.outcome === 'found') yield [{ registration: reply.registration }];
    else if (reply.outcome !== 'not-found') {
      const state = reply.outcome === 'throttled' ? 'rate-limited' : 'failed';
      throw new ServiceFault(state, `There is no record: ${reply.reason}.`);
    }
  },

  reader: (sink, answer) => (item) =>
    sendRegistration(sink, item.registration as Registration, answer.time),
};
