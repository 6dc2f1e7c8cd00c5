import type { LineImporter } from '#server/importers/importer.ts';
import { findDateOrder, LogClock } from '#server/importers/log-clock.ts';
import { Rejection } from '#server/records/sink.ts';
import { addLookup, type ResolverLookup } from './lookups.ts';
import { logsQueries } from './queries-or-replies.ts';

const PACKET =
  / PACKET +(?:\w+ )?(?:UDP|TCP) (Snd|Rcv) (\S+) +[\da-f]{4} +(R )? *([QNU?]) \[[^\]]*\] +\S+ +(\S+)/i;
const TITLE = 'DNS Server log file creation at';
const DETAIL = /^\s+(Name|TYPE|DATA|\w+(?= SECTION:))\s+"?([^"]*)/;
const READ_TYPES = new Set(['A', 'AAAA', 'CNAME', 'PTR', 'NS', 'MX']);

/** `(3)www[C010](7)example(0)` has each label's length, and pointers where the packet did. */
function readName(text: string): string {
  return text
    .replaceAll(/\[\w{4}\]/g, '')
    .replaceAll(/\(\d+\)/g, '.')
    .replaceAll(/(?<=^| )\.|\.$/g, '');
}

/** The server's own queries to others, and their replies, are no machine's. */
function kindOfPacket(packet: RegExpExecArray | null): 'query' | 'reply' | undefined {
  const [, direction, , response, opcode] = packet ?? [];
  if (opcode !== 'Q') return undefined;
  if (direction === 'Rcv') return response ? undefined : 'query';
  return response ? 'reply' : undefined;
}

export const windowsDns: LineImporter = {
  name: 'windows-dns',
  label: 'Windows DNS debug log',
  howTo: 'Switch on Debug Logging in the DNS server’s properties, with Details for the answers.',
  source: { name: 'windows-dns', kind: 'sensor' },
  hasLocalTimes: true,
  reads: 'lines',
  spansLines: true,
  isHeader: (line) => line.startsWith(TITLE),
  detect: ({ text, lines }) =>
    text.startsWith(TITLE) || (PACKET.test(text) && /^(?:\d|\s|UDP|TCP)/.test(lines[0] ?? '')),

  learn: async (file, reading) => ({
    dateOrder: reading.dateOrder ?? (await findDateOrder(file)),
    logsQueries: logsQueries(file.head, reading, (line) => kindOfPacket(PACKET.exec(line))),
  }),

  open(sink, head, reading) {
    const clock = new LogClock(sink, head, reading);
    let hasQueries = reading.logsQueries;
    let reply: ResolverLookup | null = null;
    let packetLine = '';
    let record = { section: '', name: '', type: '' };

    function readDetail(line: string): void {
      const [, label, text = ''] = DETAIL.exec(line) ?? [];
      if (!reply || !label) return;
      if (label === 'Name') record.name = readName(text);
      else if (label === 'TYPE') record.type = text.split(' ')[0] ?? '';
      else if (label !== 'DATA') record.section = label;
      else if (record.section === 'ANSWER' && READ_TYPES.has(record.type)) {
        const answers = [{ name: record.name, type: record.type, data: readName(text.trim()) }];
        sink.continues?.(packetLine);
        addLookup(sink, 'answer', { ...reply, answers });
      }
    }

    return (line) => {
      if (!line.includes(' PACKET ')) return readDetail(line);
      reply = null;
      packetLine = line;
      const packet = PACKET.exec(line);
      const [, , client, , , name] = packet ?? [];
      if (!client || !name?.endsWith('(0)')) throw new Rejection('the packet’s line is not whole');
      const kind = kindOfPacket(packet);
      if (!kind) return sink.skip('updates, and the server’s own queries');

      const lookup = { time: clock.ofLine(line), client, name: readName(name) };
      hasQueries ||= kind === 'query';
      if (kind === 'query' || !hasQueries) addLookup(sink, 'query', lookup);
      if (kind === 'reply') reply = lookup;
      record = { section: '', name: '', type: '' };
    };
  },
};
