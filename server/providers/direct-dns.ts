import { HOUR_MS } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import { readValue } from '#contract/values/values.ts';
import { type DnsAnswer, answerFact, observeAnswer } from '#server/importers/dns-answers.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { JsonObject } from '#server/lib/json.ts';
import type { DnsType, Outbound } from '#server/platform/outbound/outbound.ts';
import { type Resolution, RESOLUTION } from '#server/records/dns-resolution.ts';
import { keyText, nameKey } from '#server/records/keys.ts';
import { requireAddress, reverseName } from '#server/records/services.ts';
import type { Sink } from '#server/records/sink.ts';
import { nameOrAddress, type Provider } from './provider.ts';

const LONGEST_CHAIN = 8;

type Question = [name: string, type: DnsType];

async function records(outbound: Outbound, name: string, type: DnsType): Promise<JsonObject[]> {
  return (await outbound.dns(name, type)).map((data) => ({ name, type, data }));
}

/** What is asked about a name once its aliases have led to `owner`. */
function questionsAfter(name: string, owner: string): Question[] {
  const questions: Question[] = [
    [owner, 'A'],
    [owner, 'AAAA'],
  ];
  if (owner === name) questions.push([name, 'MX'], [name, 'TXT']);
  if (owner === name && splitName(name).kind === 'domain') {
    questions.push([name, 'NS'], [name, 'SOA'], [`_dmarc.${name}`, 'TXT']);
  }
  return questions;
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

  const questions = questionsAfter(name, owner);
  const found = await Promise.all(questions.map((question) => records(outbound, ...question)));
  return [...aliases, ...found.flat()];
}

/** Stores the whole answer of each name that was asked about, with the types that it lacks. */
function sendResolutions(sink: Sink, name: string, found: DnsAnswer[], time: number): void {
  const targets = found.filter(({ type }) => type === 'CNAME').map(({ data }) => data);
  const chain = [name, ...targets];
  const questions = [
    ...chain.slice(0, LONGEST_CHAIN).map((link): Question => [link, 'CNAME']),
    ...questionsAfter(name, chain.at(-1) ?? name),
  ];
  for (const [owner, asked] of groupBy(questions, ([each]) => each)) {
    const body: Resolution = {};
    for (const [, type] of asked) {
      const records = found.filter((record) => record.name === owner && record.type === type);
      const facts = records.flatMap((record) => answerFact(sink, record) ?? []);
      body[type] = facts.map(({ value }) => keyText(value)).sort();
    }
    const key = nameKey(owner);
    if (key) sink.document({ kind: RESOLUTION, key, time, body });
  }
}

function toAnswer({ name, type, data }: JsonObject): DnsAnswer {
  return { name: String(name), type: String(type), data: String(data) };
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
  keepsEmpty: true,
  subjectOf: nameOrAddress,

  // All or nothing, since a missing record is a finding too.
  async *ask({ subject, outbound }) {
    yield subject.type === 'ip'
      ? await records(outbound, keyText(reverseName(requireAddress(subject.text))), 'PTR')
      : await recordsOfName(outbound, subject.text);
  },

  reader(sink, { subject, items, time }) {
    if (readValue(subject)?.type === 'domain') {
      sendResolutions(sink, subject, items.map(toAnswer), time);
    }
    return (item) => observeAnswer(sink, toAnswer(item), time);
  },
};
