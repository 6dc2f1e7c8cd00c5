import type { EventWay } from '#contract/terms/events.ts';
import type { AddressScope } from '#contract/values/addresses.ts';
import { readFingerprint } from '#server/records/certificates/certificate-from-fields.ts';
import { CUT_QUERY, type ObservedEvent, storedUrl } from '#server/records/event.ts';
import { addressKey, hostKey, type Key, storableText } from '#server/records/keys.ts';
import { scopeOf } from '#server/records/scopes.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';

/** The two ends of a connection. The client opened it. */
export interface Peers {
  client: string | null;
  server: string | null;
  /** Where the sensor itself says which ends are on its network. */
  clientIsLocal?: boolean | null;
  serverIsLocal?: boolean | null;
}

type Text = string | null;

/** An event as a log spells it. Give what the log has; it is checked and normalised here. */
export interface LoggedEvent {
  time: number;
  peers: Peers;
  /** The name in a DNS query, a TLS server name or the host of a URL. */
  name?: Text;
  /** A DNS reply's data. Its addresses are kept; send them to `observeAnswer` too, to be found. */
  answers?: readonly string[];
  /** The server's port. */
  port?: number | null;
  /** Whole, as it was requested. */
  url?: Text;
  /** The log has dropped the URL's query. */
  isQueryCut?: boolean;
  hostHeader?: Text;
  clientBytes?: number | null;
  serverBytes?: number | null;
  md5?: Text;
  sha1?: Text;
  sha256?: Text;
  certificate?: Text;
  ja3?: Text;
  ja3s?: Text;
  ja4?: Text;
  signature?: Text;
  blocked?: boolean;
}

interface End {
  key: Key;
  scope: AddressScope;
}

const MAX_TEXT_BYTES = 500;
const MAX_PORT = 65_535;
const MAX_BYTE_COUNT = 2 ** 50;
const MD5 = /^[\da-f]{32}$/i;
const NULL_ADDRESS = /^[46]0+$/;
const PRINTABLE = /^[ -~]*$/;

function readEnd(address: string | null): End | null {
  const key = address === null ? null : addressKey(address);
  return key && { key, scope: scopeOf(key) };
}

function isOurs(end: End, isLocal: boolean | null | undefined): boolean {
  return isLocal ?? (end.scope === 'private' || end.scope === 'loopback');
}

function readCount(number: number | null | undefined, most: number): number | null {
  return typeof number === 'number' && number >= 0 && number <= most ? Math.floor(number) : null;
}

const readMd5 = (text?: Text): Text => (text && MD5.test(text) ? text.toLowerCase() : null);

function readText(text?: Text): Text {
  if (!text) return null;
  return PRINTABLE.test(text) ? text.slice(0, MAX_TEXT_BYTES) : storableText(text, MAX_TEXT_BYTES);
}

function toEvent(
  logged: LoggedEvent,
  way: EventWay,
  machine: End,
  addresses: Key[],
  inbound = false,
): ObservedEvent {
  const url = logged.url ? storedUrl(logged.url) : null;
  const clientBytes = readCount(logged.clientBytes, MAX_BYTE_COUNT);
  const serverBytes = readCount(logged.serverBytes, MAX_BYTE_COUNT);
  return {
    time: logged.time,
    machine: machine.key,
    way,
    inbound,
    // An outsider's request names our own server, which is no contact of that server.
    name: logged.name && !inbound ? hostKey(logged.name) : null,
    addresses,
    port: readCount(logged.port, MAX_PORT),
    url: url?.url ?? null,
    queryHash: url && logged.isQueryCut ? CUT_QUERY : (url?.queryHash ?? null),
    bytesSent: inbound ? serverBytes : clientBytes,
    bytesReceived: inbound ? clientBytes : serverBytes,
    md5: readMd5(logged.md5),
    sha1: logged.sha1 ? readFingerprint(logged.sha1, 40) : null,
    sha256: logged.sha256 ? readFingerprint(logged.sha256, 64) : null,
    certificate: readText(logged.certificate),
    ja3: readMd5(logged.ja3),
    ja3s: readMd5(logged.ja3s),
    ja4: readText(logged.ja4?.toLowerCase()),
    signature: readText(logged.signature),
    blocked: logged.blocked ?? false,
    hostHeader: logged.hostHeader ? hostKey(logged.hostHeader) : null,
  };
}

/** The server, if it is ours and the client is not. Otherwise the client counts as our machine. */
function visitedServer(client: End, peers: Peers): End | null {
  if (isOurs(client, peers.clientIsLocal)) return null;
  const server = readEnd(peers.server);
  return server && isOurs(server, peers.serverIsLocal) ? server : null;
}

/**
 * Notes a DNS query, with its answers if the same line has them, or else an `answer` on a line of
 * its own. An outsider who asks one of our name servers is left out: its address is easily forged.
 */
export function observeLookup(sink: Sink, way: 'query' | 'answer', logged: LoggedEvent): void {
  if (sink.dropsEvents) return;
  const client = readEnd(logged.peers.client);
  if (!client || visitedServer(client, logged.peers)) return;

  const addresses: Key[] = [];
  for (const answer of logged.answers ?? []) {
    const key = addressKey(answer);
    if (key && !addresses.includes(key)) addresses.push(key);
  }
  // In one order, an answer that rotates its addresses is stored once.
  if (addresses.length > 1) addresses.sort();
  const event = toEvent(logged, way, client, addresses);
  // Filtering resolvers answer 0.0.0.0 or :: in place of the real address.
  event.blocked ||= addresses.some((address) => NULL_ADDRESS.test(address));
  if (event.name && (way === 'query' || addresses.length > 0 || event.blocked)) sink.event(event);
}

/** Notes a TLS handshake, an HTTP request or a file. Only the client's address is needed. */
export function observeRequest(
  sink: Sink,
  way: 'tls' | 'http' | 'file',
  logged: LoggedEvent,
): void {
  if (sink.dropsEvents) return;
  const client = readEnd(logged.peers.client);
  if (!client) return;

  const visited = visitedServer(client, logged.peers);
  const server = readEnd(logged.peers.server);
  sink.event(
    visited
      ? toEvent(logged, way, visited, [client.key], true)
      : toEvent(logged, way, client, server ? [server.key] : []),
  );
}

function requireEnd(address: string | null): End {
  const end = readEnd(address);
  if (end) return end;
  if (address === null) throw new Rejection('an address of the connection is missing');
  throw new Rejection(`"${address.slice(0, 60)}" is not an IP address`);
}

const isOneMachine = (end: End): boolean => end.scope !== 'special' && end.scope !== 'blocked';

/**
 * Notes a connection as `out` from our machine that opened it, or `in` to ours that it reached.
 * A sensor's alert about a connection is placed in the same way.
 */
export function observeConnection(sink: Sink, logged: LoggedEvent, way?: 'alert'): void {
  const { peers } = logged;
  const client = requireEnd(peers.client);
  const server = requireEnd(peers.server);
  if (!isOneMachine(client) || !isOneMachine(server)) {
    // An alert about a broadcast still says something of its sender.
    if (way && isOneMachine(client)) sink.event(toEvent(logged, way, client, []));
    else sink.skip('broadcast or multicast traffic');
    return;
  }
  const isClientOurs = isOurs(client, peers.clientIsLocal);
  const isServerOurs = !isClientOurs && isOurs(server, peers.serverIsLocal);
  if (!isServerOurs) sink.event(toEvent(logged, way ?? 'out', client, [server.key]));
  if (!isClientOurs) sink.event(toEvent(logged, way ?? 'in', server, [client.key], true));

  // One end is ours, as on IPv6 or a campus. A guess could hide a contact with a bad address.
  if (!isClientOurs && !isServerOurs) {
    sink.warn(
      'Some connections have a public address at both ends. The log does not say which is yours, so they are kept from both sides.',
    );
  }
}
