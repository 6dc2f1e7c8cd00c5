import { observeRequest } from '#server/importers/events.ts';
import { requestTarget } from '#server/importers/hosts/web-request.ts';
import type { LineImporter } from '#server/importers/importer.ts';
import { LogClock } from '#server/importers/log-clock.ts';
import { addressKey } from '#server/records/keys.ts';
import { addNames } from '#server/records/known-names.ts';
import { Rejection } from '#server/records/sink.ts';
import { isLogOf } from './lookups.ts';

/** Squid's own format, perhaps behind a syslog prefix. */
const NATIVE =
  /(?:^|: )(?<time>\d{9,10}\.\d{3}) +-?\d+ (?<client>\S+) (?<result>[A-Z_]+)\/\d+ (?<bytes>\d+) (?<method>\S+) (?<target>\S+) \S+ (?<route>[A-Z_]+)\/(?<server>\S+) /;
/** `common` and `combined` differ from a web server's log by their last column. */
const COMMON =
  /(?:^|: )(?<client>\S+) \S+ \S+ \[(?<time>[^\]]{20,30})\] "(?<method>\S+) (?<target>\S+) [^"]*" \d+ (?<bytes>\d+) (?:".*" )?(?<result>[A-Z_]+):(?<route>[A-Z_]+)/;
const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'ftp:': 21 };

const readRequest = (line: string) => (NATIVE.exec(line) ?? COMMON.exec(line))?.groups;

function portOf(url: string | null, target: string): number | null {
  if (!url) return Number(/:(\d+)$/.exec(target)?.[1]) || null;
  const parsed = URL.parse(url);
  return Number(parsed?.port) || (DEFAULT_PORTS[parsed?.protocol ?? ''] ?? null);
}

export const squid: LineImporter = {
  name: 'squid',
  label: 'Squid access log',
  howTo: 'Take access.log, in the format `squid`, `common` or `combined`.',
  source: { name: 'squid', kind: 'sensor' },
  hasLocalTimes: true,
  reads: 'lines',
  hasColumns: true,
  detect: (head) => isLogOf(NATIVE, head) || isLogOf(COMMON, head),

  open(sink, head, reading) {
    const clock = new LogClock(sink, head, reading);

    return (line) => {
      const request = readRequest(line);
      if (!request) throw new Rejection('not in the format squid, common or combined');
      const { client = '', method = null, target = '', server = '', route = '' } = request;
      if (!addressKey(client)) throw new Rejection(`"${client.slice(0, 60)}" is not an IP address`);

      // On any other route the address is that of the next proxy.
      const isDirect = /DIRECT|ORIGINAL_DST/.test(route) && addressKey(server) !== null;
      const peers = { client, server: isDirect ? server : null };
      const { name, url } = requestTarget({ peers, method, path: target, host: null, port: null });
      if (!name) return sink.skip('connections that made no request');

      const time = clock.ofValue(request.time ?? '');
      observeRequest(sink, 'http', {
        time,
        // Whoever may use the proxy is one of our machines.
        peers: { ...peers, clientIsLocal: true },
        name,
        url,
        isQueryCut: target.endsWith('?'),
        port: portOf(url, target),
        serverBytes: Number(request.bytes),
        blocked: request.result?.includes('DENIED'),
      });
      addNames(sink, [name], time);
    };
  },
};
