import { type LoggedEvent, observeRequest } from '#server/importers/events.ts';
import type { Headers } from '#server/records/banners.ts';
import { addComponents } from '#server/records/components.ts';
import { addNames } from '#server/records/known-names.ts';
import type { Sink } from '#server/records/sink.ts';
import { addPageTraits, addPair, analysePage, readSite, siteUrl } from './page.ts';
import { trackersIn } from './trackers.ts';

/** One HTTP request, as a network sensor logs it. */
export interface RequestLine extends Pick<LoggedEvent, 'peers'> {
  port: number | null;
  method: string | null;
  /** The `Host` header. */
  host: string | null;
  /** A path, or for a proxy a whole URL or the target of a CONNECT. */
  path: string | null;
}

export interface WebRequest
  extends RequestLine, Pick<LoggedEvent, 'time' | 'clientBytes' | 'serverBytes'> {
  referrer: string | null;
  /** Those of the reply's headers that the sensor logs. */
  headers: Headers;
}

const WHOLE_URL = /^[a-z]+:\/\//i;
const ENDS_IN_PORT = /:\d+$/;

/** The host by the `Host` header, or else the server's address. */
function hostByHeader({ host, peers }: RequestLine): string | null {
  return (host ? readSite(`http://${host}/`)?.host : null) ?? peers.server;
}

/** The host and URL that were requested. A proxy obeys the request line and ignores the header. */
export function requestTarget(
  request: RequestLine,
  byHeader = hostByHeader(request),
): { name: string | null; url: string | null } {
  const { method, host, port } = request;
  const path = request.path ?? '';
  if (method?.toUpperCase() === 'CONNECT') {
    return { name: readSite(`http://${path}/`)?.host ?? byHeader, url: null };
  }
  if (WHOLE_URL.test(path)) {
    return { name: readSite(path.replace(WHOLE_URL, 'http://'))?.host ?? byHeader, url: path };
  }
  if (!byHeader || !path.startsWith('/')) return { name: byHeader, url: null };

  // Suricata and older Zeek drop the header's port.
  const suffix = ENDS_IN_PORT.exec(host ?? '')?.[0] ?? (port ? `:${port}` : '');
  return { name: byHeader, url: siteUrl(byHeader).slice(0, -1) + suffix + path };
}

/** Stores the event, the page that led to the request, and what the reply's headers give away. */
export function addWebRequest(sink: Sink, request: WebRequest): void {
  const { peers, port, headers, clientBytes, serverBytes, time } = request;
  const hostHeader = hostByHeader(request);
  const { name: host, url } = requestTarget(request, hostHeader);
  if (!host) {
    sink.skip('the request names no host');
    return;
  }
  const event = { time, peers, port, name: host, url, hostHeader, clientBytes, serverBytes };
  observeRequest(sink, 'http', event);
  addNames(sink, [host], time);

  const parent = request.referrer ? readSite(request.referrer) : null;
  if (parent) {
    addPair(sink, { parent: parent.host, cause: 'parentPage', child: host }, time);
    // An analytics ID in a request belongs to the page that made it.
    addPageTraits(sink, parent, { trackers: trackersIn(request.path ?? '') }, time);
  }

  if (headers.length === 0) return;
  // The server's address may be a proxy's, so what the reply says goes to the name alone.
  const page = analysePage({ url: siteUrl(host), headers });
  addPageTraits(sink, { host, address: null }, page, time);
  addComponents(sink, { host, port }, page.products, time);
}
