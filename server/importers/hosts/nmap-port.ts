import { childNamed, childrenNamed, type XmlElement } from '#server/importers/xml-entries.ts';
import {
  type Headers,
  productsInBanner,
  productsInHeaders,
  readHeaders,
  unescapeBanner,
} from '#server/records/banners.ts';
import { type Product, product, productOfCpe } from '#server/records/products/products.ts';
import type { PortState, Service } from '#server/records/services.ts';

const CATEGORY_OF_SERVICE: [names: RegExp, category: string][] = [
  [/^http/, 'Server'],
  [/^(?:ssh|telnet|ms-wbt-server|vnc|pptp)/, 'Remote Access'],
  [/sql|^(?:mongo|redis|oracle|memcache)/, 'Database'],
  [/^(?:smtp|imap|pop3|submission)/, 'Mail'],
  [/^(?:t?ftp|microsoft-ds|netbios|nfs|rsync)/, 'File Transfer'],
  [/^domain$/, 'DNS'],
];

export function scriptOf(port: XmlElement, id: string): XmlElement | undefined {
  return childrenNamed(port, 'script').find((script) => script.attributes.id === id);
}

/** A value of a script's structured output. */
export function scriptValue(table: XmlElement | undefined, key: string): string | null {
  return table?.children.find((child) => child.attributes.key === key)?.text ?? null;
}

/** What the HTTP scripts saw. */
export function headersOf(port: XmlElement): Headers {
  const servers = childrenNamed(scriptOf(port, 'http-server-header'), 'elem');
  const redirect = scriptValue(scriptOf(port, 'http-title'), 'redirect_url');
  const headers = readHeaders(scriptOf(port, 'http-headers')?.attributes.output ?? '');
  for (const { text } of servers) headers.push(['server', text]);
  if (redirect) headers.push(['location', redirect]);
  return headers;
}

function identifiedProducts(service: XmlElement | undefined): Product[] {
  const { name = '', product: label, version } = service?.attributes ?? {};
  const cpes = childrenNamed(service, 'cpe').map(({ text }) => text.trim());
  // The first application is the product itself; the others are what it runs on or with.
  const cpe = label ? cpes.find((each) => each.startsWith('cpe:/a:')) : undefined;
  const others = cpes.filter((each) => each !== cpe).flatMap((each) => productOfCpe(each) ?? []);
  const category = CATEGORY_OF_SERVICE.find(([names]) => names.test(name))?.[1];
  return label ? [product(label, { version, cpe, category }), ...others] : others;
}

const FINGERPRINT_ESCAPES: Record<string, string> = { r: '\r', n: '\n', t: '\t', 0: '\\x00' };

/** A service that nmap did not recognise leaves its greeting in the fingerprint. */
function bannerOf(port: XmlElement): string | null {
  const fingerprint = childNamed(port, 'service')?.attributes.servicefp ?? '';
  const greeting = /%r\(NULL,[0-9A-F]+,"(.*?)"\)/
    .exec(fingerprint)?.[1]
    ?.replace(/\\([^x])/g, (_, mark: string) => FINGERPRINT_ESCAPES[mark] ?? mark);
  const banner = scriptOf(port, 'banner')?.attributes.output ?? greeting;
  return banner ? unescapeBanner(banner) : null;
}

export function stateOf(port: XmlElement): PortState {
  const state = childNamed(port, 'state')?.attributes.state;
  return state === 'open' || state === 'closed' ? state : 'filtered';
}

/** What nmap found out about the software behind a `<port>`. */
export function describePort(port: XmlElement): Partial<Service> {
  const service = childNamed(port, 'service');
  const { name, method, tunnel, extrainfo } = service?.attributes ?? {};
  const banner = bannerOf(port);
  const identified = identifiedProducts(service);
  const announced = [...productsInBanner(banner ?? ''), ...productsInHeaders(headersOf(port))];
  const isNews = ({ label }: Product): boolean =>
    !identified.some((known) => known.label === label && known.version);

  return {
    state: stateOf(port),
    name: name === 'unknown' ? null : name,
    guessed: method === 'table',
    tls: tunnel === 'ssl' || scriptOf(port, 'ssl-cert') !== undefined,
    banner,
    title: scriptValue(scriptOf(port, 'http-title'), 'title'),
    details: extrainfo,
    products: [...identified, ...announced.filter(isNews)],
    inferredCves: scriptOf(port, 'vulners')?.attributes.output?.match(/\bCVE-\d{4}-\d{4,}/g) ?? [],
  };
}
