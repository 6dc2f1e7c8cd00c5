import { hash } from 'node:crypto';
import type { EventWay } from '#contract/terms/events.ts';
import type { SightingWay } from '#contract/terms/intel.ts';
import type { Fact } from './fact.ts';
import { hostKey, type Key, keyText, keyType } from './keys.ts';

/** One thing that a machine of ours did, or that was done to it. Absent fields are null. */
export interface NetworkEvent {
  time: number;
  machine: Key;
  /** `answer` is a DNS reply that its log gives apart from the query. */
  way: EventWay;
  /** The other end opened the connection. */
  inbound: boolean;
  /** The host that the machine asked for. It is an address where a URL has one as its host. */
  name: Key | null;
  /** The other end of a connection, or every address that a DNS answer gave. */
  addresses: readonly Key[];
  /** The server's port. */
  port: number | null;
  /** Without credentials, query and fragment. See `storedUrl`. */
  url: string | null;
  queryHash: string | null;
  /** Sent and received by the machine. */
  bytesSent: number | null;
  bytesReceived: number | null;
  md5: string | null;
  sha1: string | null;
  sha256: string | null;
  /** The id under which the certificate is stored: a fingerprint, where the log has one. */
  certificate: string | null;
  ja3: string | null;
  ja3s: string | null;
  ja4: string | null;
  /** The rule that raised a sensor's alert. */
  signature: string | null;
  blocked: boolean;
}

export interface ObservedEvent extends NetworkEvent {
  /** The host of an HTTP request by its `Host` header, or else its server. It is not stored. */
  hostHeader: Key | null;
}

/** The `queryHash` of a request whose log says that it had a query, but not which. */
export const CUT_QUERY = 'cut';

const MAX_URL_LENGTH = 2000;
const QUERY_HASH_LENGTH = 12;
/** As in `/cart;jsessionid=…`, which is a credential as much as any query is. */
const PATH_PARAMETER = /;[^/;=]*=/;

/**
 * A URL as events hold it. Read an indicator's URL with this too, and compare both parts.
 * A query often holds a password or a token, so only its hash is kept.
 */
export function storedUrl(text: string): { url: string; queryHash: string | null } | null {
  const parsed = URL.parse(text);
  const key = parsed && hostKey(parsed.hostname);
  if (!key) return null;

  const { protocol, hostname, port, pathname, search } = parsed;
  const host = keyType(key) === 'domain' ? keyText(key) : hostname;
  const cut = pathname.search(PATH_PARAMETER);
  const path = cut < 0 ? pathname : pathname.slice(0, cut);
  const query = pathname.slice(path.length) + search;
  return {
    url: `${protocol}//${host}${port && `:${port}`}${path}`.slice(0, MAX_URL_LENGTH),
    queryHash: query ? hash('sha256', query).slice(0, QUERY_HASH_LENGTH) : null,
  };
}

/** An outsider's request has a way of its own, so that it is not counted again with its connection. */
export function contactWay({ way, inbound }: Pick<NetworkEvent, 'way' | 'inbound'>): SightingWay {
  if (way === 'alert') return inbound ? 'in' : 'out';
  return inbound && (way === 'http' || way === 'tls') ? 'served' : way;
}

/**
 * The contacts that an event counts towards. The addresses in a DNS answer are none: a row for each
 * machine and address would outweigh all other contacts, so they are read from the events.
 */
export function contactsOf(
  event: Pick<NetworkEvent, 'machine' | 'way' | 'inbound' | 'name' | 'addresses'>,
): Fact[] {
  const { machine, way, name, addresses } = event;
  if (way === 'answer') return [];
  // A file that an outsider fetched or sent is no sign that our machine uses that address.
  const attribute = way === 'file' && event.inbound ? 'served' : contactWay(event);

  const contact = (value: Key): Fact => ({ kind: 'contact', subject: machine, attribute, value });
  const contacts = name ? [contact(name)] : [];
  if (way === 'query') return contacts;

  for (const address of addresses) if (address !== name) contacts.push(contact(address));
  return contacts;
}
