import { observeRequest, type Peers } from '#server/importers/contacts.ts';
import type { Headers } from '#server/records/banners.ts';
import { addComponents } from '#server/records/components.ts';
import { addNames } from '#server/records/known-names.ts';
import type { Sink } from '#server/records/sink.ts';
import { addPageTraits, addPair, analysePage, readSite, siteUrl } from './page.ts';
import { trackersIn } from './trackers.ts';

/** One HTTP request, as a network sensor logs it. */
export interface WebRequest {
  peers: Peers;
  port: number | null;
  /** The `Host` header. */
  host: string | null;
  path: string | null;
  referrer: string | null;
  /** Those of the reply's headers that the sensor logs. */
  headers: Headers;
  time: number;
}

/** Stores the contact, the page that led to the request, and what the reply's headers give away. */
export function addWebRequest(sink: Sink, request: WebRequest): void {
  const { peers, headers, time } = request;
  const url = `http://${request.host ?? ''}/`;
  const host = (request.host ? readSite(url)?.host : null) ?? peers.server;
  if (!host) {
    sink.skip('the request names no host');
    return;
  }
  observeRequest(sink, 'http', peers, host, time);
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
  addComponents(sink, { host, port: request.port }, page.products, time);
}
