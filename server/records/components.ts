import { hostKey, type Key, type KeyRange, keyText, textKey } from './keys.ts';
import { type Product, product } from './products/products.ts';
import type { Sink } from './sink.ts';

// A component's key starts with its label in lower case, so that every version of a product, in
// any spelling, is one range. Labels and versions hold no tabs: see `product`.

export function componentKey({ label, version, category }: Omit<Product, 'cpe'>): Key {
  return textKey([label.toLowerCase(), version ?? '', label, category].join('\t'));
}

/** The product in the value of a `component` sighting. */
export function readComponent(value: Key): Product {
  const [, version, label = '', category] = keyText(value).split('\t');
  return product(label, { version, category });
}

/** The keys of a product: of one version if that is given, and otherwise of all. */
export function componentRange(name: string, version?: string): KeyRange {
  const label = product(name).label.toLowerCase();
  const start = version === undefined ? label : `${label}\t${version}`;
  return { from: textKey(`${start}\t`), to: textKey(`${start}\n`) };
}

/** Records that a host or an address runs these products, on a port if that is known. */
export function addComponents(
  sink: Sink,
  place: { host: string; port: number | null },
  products: readonly Product[],
  time: number | null,
): void {
  const subject = hostKey(place.host);
  if (!subject) return;
  const attribute = String(place.port ?? '');
  for (const each of products) {
    sink.sighting({ kind: 'component', subject, attribute, value: componentKey(each), time });
  }
}
