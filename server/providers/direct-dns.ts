import ipaddr from 'ipaddr.js';
import { splitName } from '#contract/domains.ts';
import { observeAnswer } from '#server/importers/dns-answers.ts';
import type { JsonObject } from '#server/importers/json.ts';
import type { DnsType, Outbound } from '#server/outbound/outbound.ts';
import { nameOrAddress, type Provider } from './provider.ts';

const LONGEST_CHAIN = 8;

function reverseName(address: string): string {
  const bytes = ipaddr.parse(address).toByteArray();
  if (bytes.length === 4) return `${bytes.toReversed().join('.')}.in-addr.arpa`;
  return `${Buffer.from(bytes).toString('hex').split('').toReversed().join('.')}.ip6.arpa`;
}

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
  freshMs: 60 * 60_000,
  subjectOf: nameOrAddress,

  // All or nothing, since a missing record is a finding too.
  async *ask({ subject, outbound }) {
    yield subject.type === 'ip'
      ? await records(outbound, reverseName(subject.text), 'PTR')
      : await recordsOfName(outbound, subject.text);
  },

  reader: (sink, answer) => (item) => {
    const record = { name: String(item.name), type: String(item.type), data: String(item.data) };
    observeAnswer(sink, record, answer.time);
  },
};
