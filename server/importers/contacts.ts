import { type AddressScope, addressScope } from '#contract/values/addresses.ts';
import { addressKey, hostKey, type Key, keyText } from '#server/records/keys.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';

/** The two ends of a connection. The client opened it. */
export interface Peers {
  client: string | null;
  server: string | null;
  /** Where the sensor itself says which ends are on its network. */
  clientIsLocal?: boolean | null;
  serverIsLocal?: boolean | null;
}

interface End {
  key: Key;
  scope: AddressScope;
}

const MAX_REMEMBERED_ENDS = 20_000;
const rememberedEnds = new Map<string, End>();

/** A log names the same few machines millions of times, and telling a scope is slow. */
function readEnd(address: string | null): End | null {
  if (address === null) return null;
  const remembered = rememberedEnds.get(address);
  if (remembered) return remembered;
  const key = addressKey(address);
  if (!key) return null;
  const text = keyText(key);
  const end = { key, scope: addressScope(text) };
  if (rememberedEnds.size >= MAX_REMEMBERED_ENDS) rememberedEnds.clear();
  // The address as given may be a slice that keeps a whole chunk of the file alive.
  rememberedEnds.set(Buffer.from(address).toString(), end);
  return end;
}

function isOurs(end: End, isLocal: boolean | null | undefined): boolean {
  return isLocal ?? (end.scope === 'private' || end.scope === 'loopback');
}

/**
 * Notes that the client asked for a name: in a DNS query, as a TLS server name or as an HTTP host.
 * An outsider who asks one of our own servers is none of our machines, and is left out.
 */
export function observeRequest(
  sink: Sink,
  how: 'query' | 'tls' | 'http',
  peers: Peers,
  name: string,
  time: number,
  count = 1,
): void {
  if (sink.dropsContacts) return;
  const client = readEnd(peers.client);
  const value = hostKey(name);
  if (!client || !value) return;
  if (!isOurs(client, peers.clientIsLocal)) {
    const server = readEnd(peers.server);
    if (server && isOurs(server, peers.serverIsLocal)) return;
  }
  sink.sighting({ kind: 'contact', subject: client.key, attribute: how, value, time, count });
}

function requireEnd(address: string | null): End {
  const end = readEnd(address);
  if (end) return end;
  if (address === null) throw new Rejection('an address of the connection is missing');
  throw new Rejection(`"${address.slice(0, 60)}" is not an IP address`);
}

const isOneMachine = (end: End): boolean => end.scope !== 'special' && end.scope !== 'blocked';

/** Notes a connection as `out` from our machine that opened it, or `in` to ours that it reached. */
export function observeConnection(sink: Sink, peers: Peers, time: number): void {
  const client = requireEnd(peers.client);
  const server = requireEnd(peers.server);
  if (!isOneMachine(client) || !isOneMachine(server)) {
    sink.skip('broadcast or multicast traffic');
    return;
  }
  const observe = (ours: End, attribute: 'in' | 'out', peer: End): void =>
    sink.sighting({ kind: 'contact', subject: ours.key, attribute, value: peer.key, time });

  if (isOurs(client, peers.clientIsLocal)) {
    observe(client, 'out', server);
  } else if (isOurs(server, peers.serverIsLocal)) {
    observe(server, 'in', client);
  } else {
    // One end is ours, as on IPv6 or a campus. A guess could hide a contact with a bad address.
    observe(client, 'out', server);
    observe(server, 'in', client);
    sink.warn(
      'Some connections have a public address at both ends. The log does not say which is yours, so they are kept from both sides.',
    );
  }
}
