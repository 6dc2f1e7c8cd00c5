import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { readBody, saveBody } from './body.ts';
import { type Connection, dial, dialTls, type DialContext } from './dial.ts';
import {
  endpointOf,
  headerOf,
  type HttpReply,
  type HttpRequest,
  OutboundError,
} from './outbound.ts';

const MAX_REPLY_BYTES = 32 * 1024 ** 2;
const MAX_DOWNLOAD_BYTES = 1024 ** 3;
/** A download that brings less than this within the time for one call has stalled. */
const LEAST_PROGRESS_BYTES = 16 * 1024;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
const USUAL_HEADERS = { 'user-agent': 'Spoor', 'accept-encoding': 'gzip' };

export function webUrl(text: string, base?: string): URL {
  const url = URL.parse(text, base);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new OutboundError('refused', 'Only http and https addresses are fetched.');
}

function connectTo(url: URL, request: HttpRequest, context: DialContext): Promise<Connection> {
  return url.protocol === 'https:'
    ? dialTls(endpointOf(url, 443), context, request)
    : dial(endpointOf(url, 80), context);
}

async function* extending(
  chunks: AsyncIterable<Buffer>,
  context: DialContext,
): AsyncIterable<Buffer> {
  let received = 0;
  for await (const chunk of chunks) {
    received += chunk.length;
    if (received >= LEAST_PROGRESS_BYTES) {
      received = 0;
      context.extend();
    }
    yield chunk;
  }
}

/** One request on a connection of its own, so that each is checked anew. */
export async function sendOnce(request: HttpRequest, context: DialContext): Promise<HttpReply> {
  const url = webUrl(request.url);
  const { socket, address } = await connectTo(url, request, context);
  // Loaded on first use: it would add a tenth to an idle server's memory.
  const { Client } = await import('undici');
  const client = new Client(url.origin, {
    connect: (_, done) => queueMicrotask(() => done(null, socket)),
    // The dial context holds the deadline.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  try {
    const response = await client.request({
      path: url.pathname + url.search,
      method: request.method ?? 'GET',
      headers: { ...USUAL_HEADERS, ...request.headers },
      body: request.body,
      signal: context.signal,
    });
    const status = response.statusCode;
    const headers = Object.entries(response.headers).flatMap(([name, values = []]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    );
    // A failure of either stream reaches whoever reads the last.
    const chunks: Readable =
      headerOf({ headers }, 'content-encoding') === 'gzip' && status !== 304
        ? pipeline(response.body, createGunzip(), () => undefined)
        : response.body;

    if (request.saveTo && status === 200) {
      await saveBody(extending(chunks, context), { maxBytes: MAX_DOWNLOAD_BYTES }, request.saveTo);
      return { status, headers, address, body: Buffer.alloc(0) };
    }
    const { maxBytes = MAX_REPLY_BYTES, truncate } = request;
    return { status, headers, address, body: await readBody(chunks, { maxBytes, truncate }) };
  } finally {
    socket.destroy();
    void client.destroy();
  }
}

/** The request that a reply redirects to, if it does and the caller follows redirects. */
export function redirectOf(request: HttpRequest, reply: HttpReply): HttpRequest | null {
  const location = REDIRECT_STATUSES.has(reply.status) && headerOf(reply, 'location');
  if (!location || request.redirects === 0) return null;
  const [from, to] = [webUrl(request.url), webUrl(location, request.url)];
  if (from.protocol === 'https:' && to.protocol === 'http:') {
    throw new OutboundError('refused', `${from.host} redirects from https to http.`);
  }

  const isSameOrigin = to.origin === from.origin;
  const accept = request.headers?.accept;
  const harmless: Record<string, string> = accept ? { accept } : {};
  const referred = request.referred || to.hostname !== from.hostname;
  const next = {
    ...request,
    referred,
    url: to.href,
    headers: isSameOrigin ? request.headers : harmless,
  };
  const keepsBody = isSameOrigin && reply.status >= 307;
  return keepsBody ? next : { ...next, method: 'GET', body: undefined };
}
