import { addressType, observeAnswer } from '#server/importers/dns-answers.ts';
import type { LineImporter } from '#server/importers/importer.ts';
import { observeLease } from '#server/importers/leases.ts';
import { LogClock } from '#server/importers/log-clock.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { type AnswerLine, CNAME, Exchanges } from './dnsmasq-exchanges.ts';
import { addLookup, isLogOf, isNullAddress } from './lookups.ts';

const PROGRAM = /(?:^|\s)(?:dnsmasq(?:-dhcp)?|pihole-FTL)(?:\[\d+\]:|:| \d+ - -) /;
/** `log-queries=extra` adds a serial and the client, and `=proto` the protocol before them. */
const EXTRA = /^(?:(?:UDP|TCP) )?(\d+) (?:(\S+)\/\d+ )?/;
const QUERY = /^(?:query|auth)\[([^\]]+)\] (\S+) from (\S+)$/;
const ANSWER = /^(\S+(?: \S+){0,3}?) (\S+) is (.+)$/;
const LEASE = /^DHCPACK\([^)]*\) (\S+) (\S+)(?: (\S+))?/;
/** Pi-hole names the list that blocked a name, in words that differ by release. */
const FILTER = /blocked|blacklisted|denied|special domain|(?:gravity|black|regex)\.list/;
const LOCAL_NAME = /^[^.]+$|\.(?:arpa|corp|home|internal|lan|local|localdomain)$/;

type Message = Pick<AnswerLine, 'serial' | 'client'> & { text: string };

function readMessage(line: string): Message | null {
  const program = PROGRAM.exec(line);
  if (!program) return null;
  const text = line.slice(program.index + program[0].length).trim();
  const [extra = '', serial, client] = EXTRA.exec(text) ?? [];
  return { serial, client, text: text.slice(extra.length) };
}

function readAnswer(message: Message | null, time: number): AnswerLine | null {
  const [, source, name, data] = ANSWER.exec(message?.text ?? '') ?? [];
  if (!message || !source || !name || !data || source === 'validation') return null;
  const { serial, client } = message;
  // A remark may follow, as in `192.0.2.1 (DNSSEC signed)`.
  return {
    time,
    source,
    name: name.toLowerCase(),
    data: data.replace(/ \(.*/, ''),
    serial,
    client,
  };
}

function isBlocked({ source, name, data }: AnswerLine): boolean {
  if (FILTER.test(source) || data.startsWith('blocked') || isNullAddress(data)) return true;
  // Block lists are written as `address=/NAME/`, which also keeps the local domain at home.
  return source === 'config' && data === 'NXDOMAIN' && !LOCAL_NAME.test(name) && !addressType(name);
}

/** In a router's syslog the queries may be another resolver's. */
function onlyServesDhcp(text: string): boolean {
  return !text.includes(' query[') && / (?:unbound|named)\b.* IN\b/.test(text);
}

function addAnswer(sink: Sink, exchanges: Exchanges, line: AnswerLine): void {
  const { time, name, data } = line;
  const { asked, clients, alias } = exchanges.place(line);
  if (alias) observeAnswer(sink, { name: alias, type: 'CNAME', data: name }, time);

  const blocked = isBlocked(line);
  const type = addressType(data);
  if (!blocked && !type) {
    if (data !== CNAME && !alias) sink.skip('answers that give no address');
    return;
  }

  const answers = type && !blocked ? [{ name, type, data }] : [];
  for (const client of clients) {
    addLookup(sink, 'answer', { time, client, name: asked, answers, blocked });
  }
  if (clients.length === 0) for (const answer of answers) observeAnswer(sink, answer, time);
}

export const dnsmasq: LineImporter = {
  name: 'dnsmasq',
  label: 'dnsmasq or Pi-hole log',
  howTo: 'Set `log-queries=extra` and take the log or the syslog, or take Pi-hole’s pihole.log.',
  source: { name: 'dnsmasq', kind: 'sensor' },
  hasLocalTimes: true,
  reads: 'lines',
  spansLines: true,
  hasColumns: true,
  detect: (head) => isLogOf(PROGRAM, head) && !onlyServesDhcp(head.text),

  open(sink, head, reading) {
    const clock = new LogClock(sink, head, reading);
    const exchanges = new Exchanges();

    return (line, next) => {
      const message = readMessage(line);
      if (!message) return sink.skip('lines of other programs');
      const time = clock.ofLine(line);

      const [, type, name, client] = QUERY.exec(message.text) ?? [];
      if (type && name && client) {
        // A filter answers at once, so its verdict is on the next line.
        const verdict = readAnswer(readMessage(next ?? ''), time);
        const blocked = verdict?.name === name.toLowerCase() && isBlocked(verdict);
        addLookup(sink, 'query', { time, client, name, blocked });
        return exchanges.noteQuery(name.toLowerCase(), { client, type, time });
      }
      if (message.text.startsWith('query[')) throw new Rejection('the query names no client');

      const answer = readAnswer(message, time);
      if (answer) return addAnswer(sink, exchanges, answer);

      exchanges.endReply();
      const [, address, mac = null, hostName] = LEASE.exec(message.text) ?? [];
      if (address) observeLease(sink, { time, address, mac, hostName });
      else sink.skip('lines that are no query, answer or lease');
    };
  },
};
