import { answerFact } from '#server/importers/dns-answers.ts';
import { requirePeriod } from '#server/importers/json.ts';
import { asNumber, asText } from '#server/lib/json.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';

type LooseRecord = Record<'name' | 'type' | 'data' | 'first' | 'last', unknown> & {
  count?: unknown;
};

/** Stores a record as passive DNS services report it: with a first and a last time. */
export function sendDnsSpan(sink: Sink, record: LooseRecord): void {
  const [name, type, data] = [record.name, record.type, record.data].map(asText);
  if (!name || !type || !data) throw new Rejection('a name, a type or an answer is missing');
  const period = requirePeriod(record.first, record.last, ['the first time', 'the last time']);
  const count = Math.max(1, Math.floor(asNumber(record.count) ?? 1));
  const fact = answerFact(sink, { name, type, data });
  if (fact) sink.span({ ...fact, ...period, count });
}

export function addressRecordType(address: string): string {
  return address.includes(':') ? 'AAAA' : 'A';
}
