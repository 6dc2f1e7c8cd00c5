import { addressScope, readAddress } from '#contract/values/addresses.ts';
import type { Entry, EntryImporter, FileContent } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { requireTime } from '#server/importers/json.ts';
import { asNumber, asObject, asObjects, asText, type JsonObject } from '#server/lib/json.ts';
import { type Headers, headerValues, listedHeaders } from '#server/records/banners.ts';
import { addResolution } from '#server/records/services.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { productsInUrl } from './html.ts';
import { addPage, addPair, analysePage, readSite, type Site } from './page.ts';
import { trackersIn } from './trackers.ts';

/** One request and its reply. */
interface Exchange {
  url: string;
  site: Site;
  time: number;
  pageId: string;
  referrer: Site | null;
  /** The browser's word for what it wanted, if the file has it, and the type that it got. */
  kind: string;
  answered: boolean;
  headers: Headers;
  html: string | null;
}

const CAUSES: [kind: RegExp, cause: string][] = [
  [/^(?:xhr|fetch|empty|ping|websocket)\b/, 'xmlhttprequest'],
  [/script/, 'script.src'],
  [/image/, 'img.src'],
  [/style|css/, 'link.href'],
  [/font/, 'css.import'],
  [/frame|document|html/, 'iframe.src'],
  [/json|xml/, 'xmlhttprequest'],
];

/** The reply's headers, with what some browsers move out of them put back. */
function replyHeaders(response: JsonObject): Headers {
  const headers = listedHeaders(response.headers);
  const lacks = (name: string): boolean => headerValues(headers, name).length === 0;
  const redirect = asText(response.redirectURL);
  if (redirect && lacks('location')) headers.push(['location', redirect]);
  for (const { name, domain } of lacks('set-cookie') ? asObjects(response.cookies) : []) {
    headers.push(['set-cookie', `${asText(name) ?? ''}=; domain=${asText(domain) ?? ''}`]);
  }
  return headers;
}

function htmlOf({ mimeType, text, encoding }: JsonObject): string | null {
  const body = asText(text);
  if (!body || !asText(mimeType)?.includes('html')) return null;
  return encoding === 'base64' ? Buffer.from(body, 'base64').toString() : body;
}

/** Null for a request that never left the browser, such as one for a `data:` URL. */
function readExchange(entry: JsonObject): Exchange | null {
  const request = asObject(entry.request);
  const response = asObject(entry.response);
  const url = asText(request.url);
  if (!url) throw new Rejection('request.url is missing');
  const site = readSite(url);
  if (!site) return null;

  const address = readAddress(asText(entry.serverIPAddress) ?? '');
  // Behind a local proxy, every host seems to live at the proxy's address.
  const isReal = address !== null && ['public', 'private'].includes(addressScope(address));
  const sent = listedHeaders(request.headers);
  const content = asObject(response.content);
  const wanted = headerValues(sent, 'sec-fetch-dest')[0] ?? asText(entry['_resourceType']);
  return {
    url,
    site: isReal ? { ...site, address } : site,
    time: requireTime(entry.startedDateTime, 'startedDateTime'),
    pageId: asText(entry.pageref) ?? '',
    referrer: readSite(headerValues(sent, 'referer')[0] ?? ''),
    kind: `${wanted ?? ''} ${asText(content.mimeType) ?? ''}`.trim(),
    answered: (asNumber(response.status) ?? 0) > 0,
    headers: replyHeaders(response),
    html: htmlOf(content),
  };
}

/** An exchange's place in a visit. */
interface Role {
  /** The page in whose tab it happened: its own site, if it is the page. */
  page: Site;
  isPage: boolean;
  wasRedirectedTo: boolean;
}

/** Follows each tab through its redirects, since a HAR says only which tab a request was in. */
function visitFollower(): (exchange: Exchange) => Role {
  const pages = new Map<string, Site>();
  const redirects = new Map<string, { ofPage: boolean }>();
  return ({ url, site, pageId, referrer, kind, headers }) => {
    const redirect = redirects.get(url);
    redirects.delete(url);
    const current = pages.get(pageId);
    const isTyped = !referrer && /^(?:document|text\/html)/.test(kind) && pageId === '';
    const isPage = !current || isTyped || redirect?.ofPage === true;
    if (isPage) pages.set(pageId, site);

    const target = URL.parse(headerValues(headers, 'location')[0] ?? url, url)?.href;
    if (target && target !== url) redirects.set(target, { ofPage: isPage });
    // Proxies record no tabs, and then the referrer is the best guide.
    const tabless = pageId === '' && referrer?.host !== current?.host ? referrer : null;
    const page = isPage ? site : (tabless ?? current);
    return { page, isPage, wasRedirectedTo: redirect !== undefined };
  };
}

function addExchange(sink: Sink, exchange: Exchange, role: Role): void {
  const { url, site, time, referrer, kind } = exchange;
  const { page, isPage } = role;
  const tool = 'har';

  const parent = isPage ? referrer : (referrer ?? page);
  if (parent && !role.wasRedirectedTo) {
    const cause = isPage ? 'parentPage' : CAUSES.find(([kinds]) => kinds.test(kind))?.[1];
    addPair(sink, { parent: parent.host, cause: cause ?? 'unknown', child: site.host }, time);
  }

  // A library or an analytics ID in a URL says something of the page, not of the host asked.
  const used = { trackers: trackersIn(url), products: productsInUrl(url) };
  if (used.trackers.length + used.products.length > 0) {
    addPage(sink, page, { ...used, title: null, cookies: [], children: [], tool }, time);
  }

  if (!exchange.answered) return;
  if (site.address) addResolution(sink, site.host, site.address, time);
  addPage(sink, site, { ...analysePage(exchange), tool }, time);
}

async function* entries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  const follow = visitFollower();
  let read = (): void => {};
  const prepare = (entry: JsonObject): void => {
    const exchange = readExchange(entry);
    const role = exchange && follow(exchange);
    read = () => {
      if (exchange && role) addExchange(sink, exchange, role);
      else sink.skip('the request was not for a web address');
    };
  };

  // Every entry is followed, even those that an earlier, interrupted import has stored.
  for await (const entry of jsonEntries(file, sink, prepare, ['entries'], 2)) {
    try {
      entry.read();
    } catch (error) {
      read = () => {
        throw error;
      };
    }
    yield { position: entry.position, read };
  }
}

export const har: EntryImporter = {
  name: 'har',
  label: 'HTTP Archive (HAR)',
  howTo: 'In the browser’s developer tools, open Network, load the page, and choose Export HAR.',
  source: { name: 'har', kind: 'scan' },
  reads: 'entries',
  detect: (head) =>
    /^\s*\{\s*"log"\s*:\s*\{/.test(head.text) && /"(?:entries|creator|pages)"/.test(head.text),
  entries,
};
