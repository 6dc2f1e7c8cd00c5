import type { LineImporter } from '#server/importers/importer.ts';
import { LogClock } from '#server/importers/log-clock.ts';
import { addLookup, isLogOf } from './lookups.ts';
import { logsQueries } from './queries-or-replies.ts';

const PROGRAM = /\bunbound(?:\[\d+:\w+\]|(?:\[\d+\])?: \[\d+:\w+\]| \d+ - .*\[\d+:\w+\]) \w+: /;
const EXCHANGE = /\] (?:info|query|reply): ([\da-f.:]+(?:%\S+)?) (\S+) \S+ IN( \w+)?/i;
/** What `log-local-actions` and `rpz-log` write. A redirect or a static zone may be a real answer. */
const REFUSAL =
  / (?:always_(?:nxdomain|null|refuse|deny|nodata)|inform_deny|refuse|deny|rpz-(?:nxdomain|nodata|drop|local-data)) (\S+)@\d+ (\S+) \S+ IN/;

function kindOf(line: string): 'query' | 'reply' | undefined {
  const exchange = EXCHANGE.exec(line);
  if (!exchange) return undefined;
  return exchange[3] ? 'reply' : 'query';
}

export const unbound: LineImporter = {
  name: 'unbound',
  label: 'Unbound log',
  howTo: 'Set `log-queries: yes` or `log-replies: yes`, and take the log or the syslog.',
  source: { name: 'unbound', kind: 'sensor' },
  hasLocalTimes: true,
  reads: 'lines',
  hasColumns: true,
  detect: (head) => isLogOf(PROGRAM, head),
  learn: async ({ head }, reading) => ({ logsQueries: logsQueries(head, reading, kindOf) }),

  open(sink, head, reading) {
    const clock = new LogClock(sink, head, reading);
    let hasQueries = reading.logsQueries;

    return (line, next) => {
      const [, refused, refusedName] = REFUSAL.exec(line) ?? [];
      if (refused && refusedName) {
        const time = clock.ofLine(line);
        return addLookup(sink, 'answer', {
          time,
          client: refused,
          name: refusedName,
          blocked: true,
        });
      }

      const [, client, name, code] = EXCHANGE.exec(line) ?? [];
      if (!client || !name) return sink.skip('lines that are no query or reply');
      hasQueries ||= !code;
      if (code && hasQueries) return sink.skip('replies, which add nothing to their queries');

      const refusal = REFUSAL.exec(next ?? '');
      const blocked = refusal?.[1] === client && refusal[2] === name;
      addLookup(sink, 'query', { time: clock.ofLine(line), client, name, blocked });
    };
  },
};
