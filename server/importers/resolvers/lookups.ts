import { type DnsAnswer, givesAddress, observeAnswer } from '#server/importers/dns-answers.ts';
import { observeLookup } from '#server/importers/events.ts';
import type { FileHead } from '#server/importers/importer.ts';
import { splitTime } from '#server/importers/written-times.ts';
import { addressKey } from '#server/records/keys.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';

export interface ResolverLookup {
  time: number;
  client: string;
  name: string;
  answers?: DnsAnswer[];
  blocked?: boolean;
}

/** What a filtering resolver answers in place of the real address. */
export function isNullAddress(data: string): boolean {
  return data === '0.0.0.0' || data === '::';
}

/** Stores a line of a resolver's log. What a filter made up is no fact about the name. */
export function addLookup(sink: Sink, way: 'query' | 'answer', lookup: ResolverLookup): void {
  const { time, name, answers = [] } = lookup;
  // A link-local address comes with its interface.
  const client = lookup.client.replace(/%.*/, '');
  if (!addressKey(client)) throw new Rejection(`"${client.slice(0, 60)}" is not an IP address`);

  const blocked = lookup.blocked || answers.some(({ data }) => isNullAddress(data));
  const real = blocked ? [] : answers;
  const addresses = real.filter(({ type }) => givesAddress(type)).map(({ data }) => data);
  const peers = { client, server: null };
  observeLookup(sink, way, { time, peers, name, answers: addresses, blocked });
  for (const answer of real) observeAnswer(sink, answer, time);
}

/** A syslog holds other programs' lines too, but a report that quotes a log is no log. */
export function isLogOf(pattern: RegExp, { text, lines }: FileHead): boolean {
  if (!pattern.test(text)) return false;
  const logged = lines.filter((line) => pattern.test(line) || splitTime(line));
  return logged.length >= lines.length / 2;
}
