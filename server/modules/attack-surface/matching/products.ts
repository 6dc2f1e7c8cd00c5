import { readCpe } from '#server/records/products/cpe.ts';
import type { Product as ReportedProduct } from '#server/records/products/products.ts';
import { KNOWN_PRODUCTS, type KnownProduct } from './known-products.ts';
import { upstreamVersion } from './versions.ts';

/** A product under one spelling, whoever named it. The vendor is null if nobody said. */
export interface Product {
  vendor: string | null;
  name: string;
  known?: KnownProduct;
  /** Once it is resolved against the CVE data: the keys of the products that it is. */
  recordedAs?: ReadonlySet<string>;
}

const COMPANY_WORDS =
  /(?:_(?:software|foundation|project|group|team|inc|corp|corporation|ltd|llc|gmbh|networks))+$/;

const byName = new Map<string, KnownProduct>();
const byVendorAndName = new Map<string, KnownProduct>();
for (const known of KNOWN_PRODUCTS) {
  for (const name of known.names) byName.set(name, known);
  for (const vendor of known.vendors) {
    for (const name of [...known.products, ...known.names]) {
      byVendorAndName.set(`${vendor}:${name}`, known);
    }
  }
}

function slug(text: string): string {
  return text
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}+#]+/gu, '_')
    .replaceAll(/^_|_$/g, '');
}

function vendorSlug(vendor: string): string {
  return slug(vendor).replace(/^the_/, '').replace(COMPANY_WORDS, '');
}

/** The word under which CVEs about a product are indexed. Stored terms rest on it, so it must not change. */
export function indexTerm(vendor: string | null, product: string): string {
  const name = slug(product);
  const prefix = vendor === null ? null : `${vendorSlug(vendor)}_`;
  return prefix && name.startsWith(prefix) ? name.slice(prefix.length) : name;
}

export function identify(vendorText: string | null, productText: string): Product {
  const vendor = vendorText === null ? null : vendorSlug(vendorText);
  const name = indexTerm(vendorText, productText);
  const known =
    vendor === null
      ? byName.get(name)
      : (byVendorAndName.get(`${vendor}:${slug(productText)}`) ??
        byVendorAndName.get(`${vendor}:${name}`));
  if (!known) return { vendor, name };
  return { vendor: known.vendors[0] ?? vendor, name: known.products[0] ?? name, known };
}

/** The product that a scan reports. Earlier imports filed Angular, which began at 2, as AngularJS. */
export function identifyReported({
  label,
  version,
  cpe,
}: Omit<ReportedProduct, 'category'>): Product {
  const named = readCpe(cpe ?? '');
  const product = identify(named?.vendor ?? null, named?.product ?? label);
  const isAngular = product.name === 'angular_js' && Number.parseInt(version ?? '') >= 2;
  return isAngular ? identify('angular', 'angular') : product;
}

export function productKey({ vendor, name }: Product): string {
  return `${vendor ?? ''}:${name}`;
}

/** Every index term under which CVEs about this product may stand. */
export function searchTerms({ name, known }: Product): string[] {
  if (!known) return [name];
  const names = [...known.products, ...known.names];
  const shortened = known.vendors.flatMap((vendor) => names.map((each) => indexTerm(vendor, each)));
  return [...new Set([...names, ...shortened])];
}

export function isSameProduct(a: Product, b: Product): boolean {
  if (a.recordedAs) return a.recordedAs.has(productKey(b));
  if (b.recordedAs) return b.recordedAs.has(productKey(a));
  if (a.known || b.known) return a.known === b.known;
  return a.name === b.name && (a.vendor === b.vendor || a.vendor === null || b.vendor === null);
}

/** The version to match by, or null for a branch, such as the 4 of "Samba 4". */
export function exactVersion(product: Product, text: string | null): string | null {
  const version = text === null ? null : upstreamVersion(text);
  if (version === null) return null;
  return version.split('.').length >= (product.known?.precision ?? 2) ? version : null;
}
