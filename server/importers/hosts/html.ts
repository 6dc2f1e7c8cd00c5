import { Parser } from 'htmlparser2';
import { productsInGenerator } from '#server/records/banners.ts';
import { type Product, product } from '#server/records/products/products.ts';

/** Something that a page loads or leads to. The URL may be relative. */
interface Reference {
  cause: string;
  url: string;
}

interface HtmlFacts {
  title: string | null;
  references: Reference[];
  products: Product[];
}

const LOADING_ATTRIBUTE = new Map([
  ['script', 'src'],
  ['img', 'src'],
  ['iframe', 'src'],
  ['link', 'href'],
  ['form', 'action'],
]);

const LIBRARIES = 'jquery[.-]?ui|jquery|bootstrap|angular|react|vue|lodash|moment|modernizr';
const VERSION = String.raw`(\d+\.\d+(?:\.\d+)?)`;
/** `jquery-1.12.4.min.js`, `/jquery/1.12.4/…`, `jquery@1.12.4`, `jquery.min.js?ver=1.12.4`. */
const VERSIONED_LIBRARY = new RegExp(
  String.raw`/(${LIBRARIES})(?:\.js)?(?:[-./@]v?|(?:\.min)?\.js\?ver=)${VERSION}`,
  'i',
);
const BARE_LIBRARY = new RegExp(String.raw`/(${LIBRARIES})(?:\.min)?\.js\b`, 'i');

/** The software that the address of a script or a style sheet gives away. */
export function productsInUrl(url: string): Product[] {
  const path = `/${url}`;
  const [, name, version] = VERSIONED_LIBRARY.exec(path) ?? BARE_LIBRARY.exec(path) ?? [];
  // AngularJS ships as angular.js, and its last version is 1.8.
  const isAngularJs = name?.toLowerCase() === 'angular' && (version ?? '1.').startsWith('1.');
  const label = isAngularJs ? 'AngularJS' : name?.replace(/\.ui$/i, '-ui');
  const products = label ? [product(label, { version })] : [];
  return path.includes('/wp-includes/') ? [...products, product('WordPress')] : products;
}

export function readHtml(html: string): HtmlFacts {
  const facts: HtmlFacts = { title: null, references: [], products: [] };
  let title: string | null = null;

  function readMeta({ name, content = '', ...rest }: Record<string, string>): void {
    if (name?.toLowerCase() === 'generator') facts.products.push(...productsInGenerator(content));
    const url = /url\s*=\s*['"]?([^'"]+)/i.exec(content)?.[1];
    if (url && rest['http-equiv']?.toLowerCase() === 'refresh') {
      facts.references.push({ cause: 'meta.refresh', url });
    }
  }

  const parser = new Parser({
    onopentag(tag, attributes) {
      if (tag === 'title' && facts.title === null) title = '';
      if (tag === 'meta') readMeta(attributes);
      const attribute = LOADING_ATTRIBUTE.get(tag);
      const url = attribute && attributes[attribute];
      if (!url) return;
      facts.references.push({ cause: `${tag}.${attribute}`, url });
      if (tag === 'script' || tag === 'link') facts.products.push(...productsInUrl(url));
    },
    ontext(text) {
      if (title !== null) title += text;
    },
    onclosetag(tag) {
      if (tag !== 'title' || title === null) return;
      facts.title = title.replace(/\s+/g, ' ').trim();
      title = null;
    },
  });
  parser.end(html);
  return facts;
}
