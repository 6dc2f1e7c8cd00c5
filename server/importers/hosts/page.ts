import { readName } from '#contract/values/names.ts';
import { type Headers, headerValues, productsInHeaders } from '#server/records/banners.ts';
import { addComponents } from '#server/records/components.ts';
import { hostKey, keyText, textKey } from '#server/records/keys.ts';
import { distinctProducts, type Product } from '#server/records/products/products.ts';
import { addService, type ServiceReport } from '#server/records/services.ts';
import type { Sink } from '#server/records/sink.ts';
import { readHtml } from './html.ts';
import { type Tracker, trackersIn } from './trackers.ts';

/** Where a page was served from. */
export interface Site {
  host: string;
  port: number;
  tls: boolean;
  /** The address that answered, if known. */
  address: string | null;
}

export interface PageFacts {
  title: string | null;
  products: Product[];
  trackers: Tracker[];
  /** Names only: a cookie's value is never kept. */
  cookies: { name: string; domain: string }[];
  children: { cause: string; host: string }[];
}

/** The site of a web address, or null if the text is none. */
export function readSite(url: string, base?: string): Site | null {
  const parsed = URL.parse(url, base);
  if (!parsed || !/^(?:http|ws)s?:$/.test(parsed.protocol)) return null;
  const key = hostKey(parsed.hostname);
  if (!key) return null;
  const tls = parsed.protocol.endsWith('s:') && parsed.protocol !== 'ws:';
  const host = keyText(key);
  const port = Number(parsed.port || (tls ? 443 : 80));
  return { host, port, tls, address: key.startsWith('n') ? null : host };
}

function cookiesIn(headers: Headers, host: string): PageFacts['cookies'] {
  // Browsers fold several cookies into one header, a line each.
  const lines = headerValues(headers, 'set-cookie').flatMap((value) => value.split('\n'));
  return lines.flatMap((line) => {
    const name = /^\s*([^=;\s]+)\s*=/.exec(line)?.[1];
    const domain = readName(/;\s*domain=\.?([^;\s]+)/i.exec(line)?.[1] ?? '') ?? host;
    return name ? [{ name, domain }] : [];
  });
}

/** What one HTTP reply says about the site that sent it. */
export function analysePage(reply: {
  url: string;
  headers: Headers;
  html?: string | null;
}): PageFacts {
  const { url, headers } = reply;
  const html = reply.html ?? '';
  const { title, references, products } = readHtml(html);
  const redirects = headerValues(headers, 'location').map((to) => ({ cause: 'redirect', url: to }));

  const children = new Map<string, PageFacts['children'][number]>();
  for (const { cause, url: target } of [...redirects, ...references]) {
    const host = readSite(target, url)?.host;
    if (host) children.set(`${cause} ${host}`, { cause, host });
  }
  return {
    title,
    products: distinctProducts([...productsInHeaders(headers), ...products]),
    trackers: trackersIn(html),
    cookies: cookiesIn(headers, readSite(url)?.host ?? ''),
    children: [...children.values()],
  };
}

/** Records that one host led to another. A host that leads to itself says nothing. */
export function addPair(
  sink: Sink,
  pair: { parent: string; cause: string; child: string },
  time: number | null,
): void {
  const subject = hostKey(pair.parent);
  const value = hostKey(pair.child);
  if (!subject || !value || subject === value) return;
  sink.sighting({ kind: 'pair', subject, attribute: pair.cause, value, time });
}

/** Stores facts about a page, all but its products, for both its host and its address. */
export function addPageTraits(
  sink: Sink,
  site: Pick<Site, 'host' | 'address'>,
  facts: Partial<PageFacts>,
  time: number | null,
): void {
  for (const subject of new Set([hostKey(site.host), hostKey(site.address ?? '')])) {
    if (!subject) continue;
    for (const { type, value } of facts.trackers ?? []) {
      sink.sighting({ kind: 'tracker', subject, attribute: type, value: textKey(value), time });
    }
    for (const { name, domain } of facts.cookies ?? []) {
      sink.sighting({ kind: 'cookie', subject, attribute: domain, value: textKey(name), time });
      // The store finds facts by subject or value only, and cookies are searched by domain too.
      const value = textKey(domain);
      sink.sighting({ kind: 'cookie-domain', subject, attribute: name, value, time });
    }
  }
  for (const { cause, host } of facts.children ?? []) {
    addPair(sink, { parent: site.host, cause, child: host }, time);
  }
}

/** Stores all that is known of a page: as a service too, if its address is known. */
export function addPage(
  sink: Sink,
  site: Site,
  facts: PageFacts & Pick<ServiceReport, 'tool' | 'banner' | 'inferredCves'>,
  time: number | null,
): void {
  const { host, address, port, tls } = site;
  addPageTraits(sink, site, facts, time);
  if (address === null) addComponents(sink, site, distinctProducts(facts.products), time);
  else addService(sink, { ...facts, address, hostname: host, port, tls, name: 'http' }, time);
}

/** The front page of a host, for evidence that names no URL. */
export function siteUrl(host: string): string {
  return `http://${host.includes(':') ? `[${host}]` : host}/`;
}
