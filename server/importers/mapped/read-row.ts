import type { ColumnMapping, LogField } from '#contract/terms/log-reading.ts';
import { type LoggedEvent, observeConnection, observeRequest } from '#server/importers/events.ts';
import type { LogClock } from '#server/importers/log-clock.ts';
import { addLookup } from '#server/importers/resolvers/lookups.ts';
import { addressKey, hostKey } from '#server/records/keys.ts';
import { addNames } from '#server/records/known-names.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';

type Cells = ReadonlyMap<string, string>;

const ABSENT = /^(?:-?|n\/a|null|none|unknown|\(empty\))$/i;
const BLOCKED =
  /block|den[yi]|drop|reject|refuse|reset-|sinkhole|prevent|quarantine|^(?:true|yes)$/i;
const NOT_BLOCKED = /^(?:not|un|would)/i;
const WITH_PORT = /^(?:\[(.+)\]|([^:]+)):(\d{1,5})$/;

export function valueIn(row: Cells, column: string | undefined): string | null {
  const value = column ? row.get(column)?.trim() : undefined;
  return value === undefined || ABSENT.test(value) ? null : value;
}

/** Firewalls write `192.0.2.1:443` and `[2001:db8::1]:443`. */
export function readEndpoint(text: string): { host: string; port: number | null } {
  const [, bracketed, plain, port] = WITH_PORT.exec(text) ?? [];
  return { host: bracketed ?? plain ?? text, port: port ? Number(port) : null };
}

/** A spreadsheet may group the thousands. */
function readCount(text: string | null): number | null {
  return text === null ? null : Number(text.replaceAll(/[,. ](?=\d{3}\b)/g, ''));
}

/** Firewalls leave the scheme out, or give the path apart from the host. */
function wholeUrl(url: string, host: string | null, port: number | null): string {
  if (/^[a-z]+:\/\//i.test(url)) return url;
  const scheme = port === 443 || /^[^/]+:443\b/.test(url) ? 'https' : 'http';
  return `${scheme}://${url.startsWith('/') ? (host ?? '[]') : ''}${url}`;
}

function requireAddress(text: string, column: string | undefined): void {
  if (!addressKey(text)) {
    throw new Rejection(`${column} is not an IP address: "${text.slice(0, 60)}"`);
  }
}

/** What kind of event a row is follows from the cells that it fills. */
function addTraffic(sink: Sink, event: LoggedEvent): void {
  const { peers, url, signature } = event;
  if (event.md5 || event.sha1 || event.sha256) observeRequest(sink, 'file', event);
  else if (url) observeRequest(sink, 'http', event);
  else if (event.ja3 || event.ja4) observeRequest(sink, 'tls', event);
  else if (!peers.server) observeRequest(sink, event.port === 443 ? 'tls' : 'http', event);
  else if (!signature) observeConnection(sink, event);
  if (signature && peers.server) observeConnection(sink, event, 'alert');
}

export function readRow(sink: Sink, clock: LogClock, mapping: ColumnMapping, row: Cells): void {
  const get = (field: LogField): string | null => valueIn(row, mapping[field]);
  const [written, machine] = [get('time'), get('machine')];
  if (!written || !machine) {
    throw new Rejection(`${written ? mapping.machine : mapping.time} is empty`);
  }
  const time = clock.ofValue(`${get('date') ?? ''} ${written}`.trim());
  const client = readEndpoint(machine).host;
  requireAddress(client, mapping.machine);

  const server = readEndpoint(get('address') ?? '');
  const named = readEndpoint(get('name') ?? '');
  const port = readCount(get('port')) ?? server.port ?? named.port;
  const action = get('action') ?? '';
  const blocked = BLOCKED.test(action) && !NOT_BLOCKED.test(action);
  const hashes = { md5: get('md5'), sha1: get('sha1'), sha256: get('sha256') };
  const fingerprints = { ja3: get('ja3'), ja4: get('ja4') };
  const hasDetail = get('url') ?? Object.values({ ...hashes, ...fingerprints }).find(Boolean);

  // A name with nothing of a connection beside it was looked up.
  const isLookup = !hasDetail && (port === 53 || (port === null && !server.host));
  const query = get('query') ?? (isLookup ? named.host : null);
  if (query) {
    if (!hostKey(query)) return sink.skip('queries for no valid name');
    const answers = (get('answers') ?? '')
      .split(/[\s,;|"[\]]+/)
      .map((data) => data.replace(/^::ffff:(?=.*\.)/, ''))
      .filter(addressKey)
      .map((data) => ({ name: query, type: data.includes(':') ? 'AAAA' : 'A', data }));
    return addLookup(sink, 'query', { time, client, name: query, answers, blocked });
  }

  // A destination may be a name in one row and an address in the next.
  const isNamed = server.host !== '' && !addressKey(server.host) && /[a-z]/i.test(server.host);
  if (server.host && !(isNamed && hostKey(server.host))) {
    requireAddress(server.host, mapping.address);
  }
  const host = named.host || (isNamed ? server.host : null);
  const requested = get('url');
  const url = requested && URL.parse(wholeUrl(requested, host ?? (server.host || null), port));
  const name = url ? url.hostname : host;
  if (!name && !server.host && !Object.values(hashes).some(Boolean)) {
    return sink.skip('rows that name no server, query, URL or file');
  }

  addTraffic(sink, {
    time,
    peers: { client, server: isNamed ? null : server.host || null },
    name,
    port,
    // Some products fill their URL column with a bare host, which says nothing of the path.
    url: url && requested?.includes('/') ? url.href : null,
    clientBytes: readCount(get('sent')),
    serverBytes: readCount(get('received')),
    ...hashes,
    ...fingerprints,
    signature: get('signature'),
    blocked,
  });
  if (name) addNames(sink, [name], time);
}
