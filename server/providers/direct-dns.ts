import { splitName } from '#contract/domains.ts';
import { HOUR_MS } from '#contract/time.ts';
import { observeAnswer } from '#server/importers/dns-answers.ts';
import { requireAddress, reverseName } from '#server/importers/hosts/services.ts';
import type { JsonObject } from '#server/importers/json.ts';
import type { DnsType, Outbound } from '#server/outbound/outbound.ts';
import { keyText } from '#server/sightings/keys.ts';
import { nameOrAddress, type Provider } from './provider.ts';

const LONGEST_CHAIN = 8;

async function records(outbound: Outbound, name: string, type: DnsType): Promise<JsonObject[]> {
  return (await outbound.dns(name, type)).map((data) => ({ name, type, data }));
}

async function recordsOfName(outbound: Outbound, name: string): Promise<JsonObject[]> {
  // A resolver hides aliases, and would give their target's records as the name's own.
  const aliases: JsonObject[] = [];
  let owner = name;
  while (aliases.length < LONGEST_CHAIN) {
    const [alias] = await records(outbound, owner, 'CNAME');
    if (!alias) break;
    aliases.push(alias);
    owner = String(alias.data);
  }

  const questions: [string, DnsType][] = [
    [owner, 'A'],
    [owner, 'AAAA'],
  ];
  if (owner === name) questions.push([name, 'MX'], [name, 'TXT']);
  if (owner === name && splitName(name).kind === 'domain') {
    questions.push([name, 'NS'], [name, 'SOA'], [`_dmarc.${name}`, 'TXT']);
  }
  const found = await Promise.all(questions.map((question) => records(outbound, ...question)));
  return [...aliases, ...found.flat()];
}

export const directDns: Provider = {
  name: 'live-dns',
  label: 'DNS records',
  description: 'Resolves the name now. Its name servers can see the query.',
  website: null,
  address: '',
  party: 'target',
  sourceKind: 'scan',
  topics: ['dns'],
  perMinute: 1200,
  freshMs: HOUR_MS,
  subjectOf: nameOrAddress,

  // All or nothing, since a missing record is a finding too.
  async *ask({ subject, outbound }) {
    yield subject.type === 'ip'
      ? await records(outbound, keyText(reverseName(requireAddress(subject.text))), 'PTR')
      : await recordsOfName(outbound, subject.text);
  },

  reader: (sink, answer) => (item) => {
    const record = { name: String(item.name), type: String(item.type), data: String(item.data) };
    observeAnswer(sink, record, answer.time);
  },
};
