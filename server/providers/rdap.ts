import { splitName } from '#contract/values/domains.ts';
import type { Value } from '#contract/values/values.ts';
import { readRdap } from '#server/importers/registration/rdap.ts';
import { asObjects, asText, type JsonObject } from '#server/lib/json.ts';
import {
  registrableKey,
  sendRegistration,
} from '#server/records/registrations/registration-facts.ts';
import {
  NO_RECORD,
  NO_REGISTRATION,
  type Registration,
} from '#server/records/registrations/registration.ts';
import { type Provider, type ProviderCall, registeredDomain } from './provider.ts';
import { findRdapServer } from './rdap-bootstrap.ts';
import { followReferral, type ReferredReply } from './referral.ts';
import { isUnknown, jsonObject, requireOk } from './replies.ts';
import { joinPath, ServiceFault } from './service.ts';
import { askWhois, whoisServer } from './whois.ts';

const WHOIS_ROOT = 'whois://whois.iana.org';
/** Run apart from their top-level domain, whose registry has no record of names that are in use. */
const SEPARATE_REGISTRIES = new Set(['ac.uk', 'gov.uk', 'nhs.uk', 'police.uk', 'edu.cn']);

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
  // Many registries send no body with a 404. A web page is some other server's, and proves nothing.
  return isUnknown(reply, /^(?!\s*<)/) ? null : jsonObject(requireOk(reply, { keyed: false }));
}

function registrarLink(record: JsonObject): string | null {
  const related = asObjects(record.links).filter(({ rel }) => rel === 'related');
  return (
    related.map(({ href }) => asText(href) ?? '').find((href) => /\/domain\//i.test(href)) ?? null
  );
}

async function askRdap(call: ProviderCall, server: string): Promise<ReferredReply> {
  const record = await fetchRecord(call, joinPath(server, pathOf(call.subject)));
  if (!record) return { reply: NO_RECORD };
  const reply = readRdap(record);
  // A registry that keeps no contacts links to the registrar, which does.
  const link = call.subject.type === 'domain' && registrarLink(record);
  if (!link) return { reply };
  return followReferral(reply, async () => {
    const fuller = await fetchRecord(call, link, true);
    return fuller ? readRdap(fuller) : NO_RECORD;
  });
}

/** Throws unless "no such record" means that the name is not registered. */
function requireOwnRegistry({ type, text }: Value): void {
  const suffix = type === 'domain' && splitName(text).suffix;
  if (!suffix || !SEPARATE_REGISTRIES.has(suffix)) return;
  const advice = 'Import the output of the whois command for it.';
  throw new ServiceFault(
    'failed',
    `Names under ${suffix} have a registry of their own, which Spoor does not ask. ${advice}`,
  );
}

async function askRegistry(call: ProviderCall): Promise<ReferredReply> {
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
  keepsEmpty: true,

  subjectOf(value) {
    if (value.type === 'domain') return registeredDomain(value);
    return ['ip', 'cidr', 'asn'].includes(value.type) ? value.text : null;
  },

  async *ask(call) {
    const { reply, missing } = await askRegistry(call);
    if (reply.outcome === 'found') yield [{ registration: reply.registration }];
    else if (reply.outcome === 'not-found') requireOwnRegistry(call.subject);
    else {
      const state = reply.outcome === 'throttled' ? 'rate-limited' : 'failed';
      throw new ServiceFault(state, `There is no record: ${reply.reason}.`);
    }
    if (missing) {
      const lead = "This is only the registry's part: the server that it refers to gave no record.";
      throw new ServiceFault('cut-short', `${lead} ${missing}`);
    }
  },

  reader(sink, { subject, items, time }) {
    const key = items.length === 0 && registrableKey(subject);
    if (key) sink.document({ kind: NO_REGISTRATION, key, time, body: { rawText: '' } });
    return (item) => sendRegistration(sink, item.registration as Registration, time);
  },
};
