import { asObjects, asText } from '#server/lib/json.ts';
import { type Product, product } from './products/products.ts';

/** Header names are in lower case. */
export type Headers = [name: string, value: string][];

/** The header lines at the start of an HTTP reply. */
export function readHeaders(reply: string): Headers {
  const [block = ''] = reply.trimStart().split(/\r?\n\s*\r?\n/, 1);
  return block.split(/\r?\n/).flatMap((line): Headers => {
    const [, name, value = ''] = /^\s*([\w-]+):(.*)$/.exec(line) ?? [];
    return name ? [[name.toLowerCase(), value.trim()]] : [];
  });
}

/** Headers as HAR and Suricata list them: objects with a `name` and a `value`. */
export function listedHeaders(list: unknown): Headers {
  return asObjects(list).map(({ name, value }) => [
    asText(name)?.toLowerCase() ?? '',
    asText(value) ?? '',
  ]);
}

export function headerValues(headers: Headers, wanted: string): string[] {
  return headers.filter(([name]) => name === wanted).map(([, value]) => value);
}

const MAX_HEADER_LENGTH = 300;

/** Reads `Apache/2.4.7 (Ubuntu) PHP/5.5.9`, `Jetty(9.4.8)`, or a bare name. */
function productsInTokens(header: string, category: string): Product[] {
  const text = header
    .slice(0, MAX_HEADER_LENGTH)
    .replace(/(\w)\((\d[^)]*)\)/g, '$1/$2')
    .replace(/\([^)]*\)/g, ' ');
  const tokens = text.matchAll(/([a-z][^/,;]*?)(?:[/ ]v?(\d[^\s,;]*)|\/\S*|\s*(?=[,;]|$))/gi);
  return [...tokens].map(([, name = '', version]) => product(name, { version, category }));
}

/** Reads what a page says it was made with: `WordPress 6.4.2`, `Drupal 10 (https://…)`. */
export function productsInGenerator(generator: string): Product[] {
  const [name = ''] = generator.split(/ [-–] /);
  return productsInTokens(name, 'CMS').slice(0, 1);
}

const HEADER_READERS = new Map<string, (value: string) => Product[]>([
  ['server', (value) => productsInTokens(value, 'Server')],
  ['x-powered-by', (value) => productsInTokens(value, 'Framework')],
  ['x-generator', productsInGenerator],
  ['x-aspnet-version', (version) => [product('ASP.NET', { version })]],
  ['x-varnish', () => [product('Varnish')]],
  ['x-amz-cf-id', () => [product('Amazon CloudFront')]],
  ['cf-ray', () => [product('Cloudflare')]],
]);

export function productsInHeaders(headers: Headers): Product[] {
  return headers.flatMap(([name, value]) => HEADER_READERS.get(name)?.(value) ?? []);
}

const GREETINGS = [
  /^SSH-[\d.]+-(OpenSSH)_(?:for_Windows_)?([^\r\n]+)/,
  /^SSH-[\d.]+-(dropbear)_?([\d.]*)/,
  /^220[ -].{0,200}?\b(vsFTPd|ProFTPD|Exim|Postfix)\b(?: (\d[\w.]*))?/,
];

/** The software that the first bytes from a service name. */
export function productsInBanner(banner: string): Product[] {
  if (banner.startsWith('HTTP/')) return productsInHeaders(readHeaders(banner));
  return GREETINGS.flatMap((greeting) => {
    const [, name, version] = greeting.exec(banner) ?? [];
    return name ? [product(name, { version })] : [];
  });
}

/** Drops cookie values, which may be secrets, and headers that differ in every reply. */
export function storableBanner(banner: string): string {
  return banner
    .replace(/^([ \t]*set-cookie:[^=\r\n]*=).*$/gim, '$1')
    .replace(/^[ \t]*(?:date|expires|age|cf-ray|x-request-id):.*\r?\n?/gim, '');
}

/** Undoes the `\x0d` escapes that scanners write for bytes they cannot print. */
export function unescapeBanner(banner: string): string {
  return banner.replace(/\\x(0[9ad]|[2-7][0-9a-f])/gi, (_, hex: string) =>
    String.fromCodePoint(Number.parseInt(hex, 16)),
  );
}
