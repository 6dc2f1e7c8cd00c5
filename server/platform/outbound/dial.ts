import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { addAbortSignal } from 'node:stream';
import {
  connect,
  createSecureContext,
  rootCertificates,
  type SecureContext,
  type TLSSocket,
} from 'node:tls';
import { splitName } from '#contract/values/domains.ts';
import type { OutboundConfig } from '#server/platform/config.ts';
import { bypassesProxy, isPublicAddress, mayDial } from './address-rules.ts';
import { explain, unresolved } from './explain.ts';
import type { Network } from './network.ts';
import { bracketed, type Endpoint, OutboundError } from './outbound.ts';

/** Settings and abort signal for one outbound request. */
export interface DialContext {
  settings: OutboundConfig;
  network: Network;
  /** Ends the call and all its connections. */
  signal: AbortSignal;
  /** The name is a provider's or one that an admin set, so a proxy may be left to resolve it. */
  isTrustedName: boolean;
  /** Starts the call's time anew, for a download that is still receiving. */
  extend(): void;
}

export interface Connection {
  socket: Socket;
  address: string | null;
}

const ADDRESSES_TRIED = 3;

/** A failure shows where the socket is next used; unheard until then, it would end the process. */
function heard<Stream extends Socket>(socket: Stream): Stream {
  return socket.on('error', () => undefined);
}

async function tunnel(
  proxy: string,
  { host, port }: Endpoint,
  context: DialContext,
): Promise<Socket> {
  const { origin, username, password } = new URL(proxy);
  const path = `${bracketed(host)}:${port}`;
  // Unlike `decodeURIComponent`, this lets a bare % in a password stand, as curl does.
  const credentials = Buffer.from(unescape(`${username}:${password}`));
  const headers: Record<string, string> = { host: path };
  if (username) headers['proxy-authorization'] = `Basic ${credentials.toString('base64')}`;

  // Loaded on first use: it would add a tenth to an idle server's memory.
  const { Client } = await import('undici');
  const client = new Client(origin, { connect: { secureContext: trustOf(context.settings) } });
  try {
    const { statusCode, socket } = await client.connect({ path, headers, signal: context.signal });
    if (statusCode === 200) return addAbortSignal(context.signal, socket as Socket);
    socket.destroy();
    throw new OutboundError('failed', `The proxy answered ${statusCode} for ${path}.`);
  } catch (error) {
    if (error instanceof OutboundError) throw error;
    const { message } = explain(error, new URL(origin).host, context.settings.timeoutMs);
    throw new OutboundError('unreachable', `The proxy cannot be used. ${message}`);
  } finally {
    void client.destroy();
  }
}

/**
 * Connects to the very address that was checked, so a second answer cannot change it. Only a trusted
 * name goes to a proxy as a name, since many proxies allow by name and refuse an address.
 */
export async function dial(endpoint: Endpoint, context: DialContext): Promise<Connection> {
  const { host, port } = endpoint;
  const { allow, noProxy } = context.settings;
  const proxy = bypassesProxy(endpoint, noProxy) ? null : context.settings.proxy;
  const mayGoByName = proxy !== null && context.isTrustedName && !isIP(host);

  const resolving = isIP(host)
    ? Promise.resolve([host])
    : context.network.resolve(host, context.signal);
  // Behind a proxy, outside names often resolve only there.
  const found = await (mayGoByName ? resolving.catch(() => []) : resolving);
  const isPublic = found.length > 0 ? found.every(isPublicAddress) : splitName(host).knownSuffix;
  if (mayGoByName && isPublic) {
    return { socket: heard(await tunnel(proxy, endpoint, context)), address: null };
  }
  if (found.length === 0) throw unresolved(host);

  const subject = isIP(host) ? host : `${host} is at ${found[0]}, which`;
  const advice = 'The operator can allow it with --allow-outbound.';
  let failure: unknown = new OutboundError('refused', `${subject} is not public. ${advice}`);
  const permitted = found.filter((address) => mayDial(address, endpoint, allow));
  for (const address of permitted.slice(0, ADDRESSES_TRIED)) {
    try {
      const socket =
        proxy && isPublicAddress(address)
          ? await tunnel(proxy, { host: address, port }, context)
          : await context.network.connect(address, port, context.signal);
      return { socket: heard(socket), address };
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

const contexts = new Map<string, SecureContext>();

/** The usual authorities and the operator's extra one. Undefined stands for the usual ones alone. */
export function trustOf({ extraCa }: OutboundConfig): SecureContext | undefined {
  if (!extraCa) return undefined;
  const context =
    contexts.get(extraCa) ?? createSecureContext({ ca: [...rootCertificates, extraCa] });
  contexts.set(extraCa, context);
  return context;
}

export async function dialTls(
  endpoint: Endpoint,
  context: DialContext,
  { anyCertificate = false },
): Promise<Connection & { socket: TLSSocket }> {
  const { host } = endpoint;
  const plain = await dial(endpoint, context);
  const socket = connect({
    socket: plain.socket,
    host,
    servername: isIP(host) ? undefined : host,
    secureContext: trustOf(context.settings),
    rejectUnauthorized: !anyCertificate,
  });
  await once(heard(socket), 'secureConnect', { signal: context.signal });
  return { socket, address: plain.address };
}
