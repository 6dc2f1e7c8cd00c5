import type { LineImporter } from '#server/importers/importer.ts';
import { LogClock } from '#server/importers/log-clock.ts';
import { addLookup, isLogOf } from './lookups.ts';

/** Older releases have no `@0x…`, and the oldest no name in brackets. */
const CLIENT = String.raw`\bclient (?:@\w+ )?([^\s#]+)#\d+(?:/key \S+)?(?: \((\S*)\))?: (?:view [^:]+: )?`;
const QUERY = new RegExp(String.raw`${CLIENT}query: (\S+) \w+ \S+ [+-]`);
/** A policy in `disabled` mode starts with that word, and changes nothing. */
const REWRITE = new RegExp(String.raw`${CLIENT}rpz \S+ (?!PASSTHRU|TCP-ONLY)\S+ rewrite `);

export const bind: LineImporter = {
  name: 'bind',
  label: 'BIND query log',
  howTo: 'Send the categories `queries` and `rpz` to a file with `print-time iso8601-utc`.',
  source: { name: 'bind', kind: 'sensor' },
  hasLocalTimes: true,
  reads: 'lines',
  hasColumns: true,
  detect: (head) => isLogOf(QUERY, head) || isLogOf(REWRITE, head),

  open(sink, head, reading) {
    const clock = new LogClock(sink, head, reading);

    return (line, next) => {
      const [, client, , name] = QUERY.exec(line) ?? [];
      if (client && name) {
        const rewrite = REWRITE.exec(next ?? '');
        const blocked = rewrite?.[1] === client && rewrite[2] === name;
        return addLookup(sink, 'query', { time: clock.ofLine(line), client, name, blocked });
      }

      const [, refused, asked] = REWRITE.exec(line) ?? [];
      if (!refused || !asked) return sink.skip('lines that are no query');
      const time = clock.ofLine(line);
      addLookup(sink, 'answer', { time, client: refused, name: asked, blocked: true });
    };
  },
};
