import type { SupportDates } from '#server/records/support-dates/support-dates.ts';
import { identify, type Product, productKey } from './products.ts';
import { resolveProduct } from './resolve.ts';
import { compareVersions } from './versions.ts';

type Ends = SupportDates['ends'];

/** endoflife.date has no entry for IIS, whose support ends with that of its Windows Server. */
const IIS: SupportDates = {
  id: 'iis',
  names: ['microsoft:internet_information_services'],
  ends: {
    '6.0': '2015-07-14',
    '7.0': '2020-01-14',
    '7.5': '2020-01-14',
    '8.0': '2023-10-10',
    '8.5': '2023-10-10',
    '10.0': false,
  },
};

/** Finds a product's support dates. Of two entries with one id, the later is used. */
export function supportTable(all: readonly SupportDates[]): (product: Product) => Ends | null {
  const byKey = new Map<string, { product: Product; ends: Ends }>();
  for (const { id, names, ends } of new Map(
    [IIS, ...all].map((each) => [each.id, each]),
  ).values()) {
    const named = names.map((name) =>
      identify(name.split(':')[0] ?? null, name.split(':')[1] ?? ''),
    );
    const own = identify(null, id);
    for (const product of named.length > 0 ? named : [own]) {
      // A vendor's build of a product may list that product's CPE name too.
      const isOwn = own.name === product.name;
      const key = productKey(product);
      if (isOwn || !byKey.has(key)) byKey.set(key, { product, ends });
    }
  }

  const listed = [...byKey.values()].map(({ product }) => product);
  const found = new Map<string, Ends | null>();
  return (seen) => {
    const key = productKey(seen);
    if (!found.has(key)) {
      // An entry with no CPE name goes by one word, which other makers may use too.
      const mayBeIt = ({ vendor, name }: Product): boolean =>
        vendor !== null || name.includes('_') || (seen.vendor ?? name).includes(name);
      const resolved = seen.known || byKey.has(key) ? [] : resolveProduct(seen, listed).products;
      const product = resolved.find(mayBeIt) ?? seen;
      found.set(key, byKey.get(productKey(product))?.ends ?? null);
    }
    return found.get(key) ?? null;
  };
}

const isWithin = (version: string, branch: string): boolean =>
  version.startsWith(branch) && !/\d/.test(version.charAt(branch.length));

/**
 * The branch that decides whether a version is supported. A version that is older than a listed
 * branch, and in none itself, was given up no later than that one. Null if the dates cannot tell.
 */
export function branchOf(version: string, ends: Ends): { name: string; isListed: boolean } | null {
  const branches = Object.keys(ends).sort(compareVersions);
  const name = branches.findLast((branch) => isWithin(version, branch));
  if (name) return { name, isListed: true };

  // "Drupal 8" may be any of several branches, so the newest of them decides.
  const newest = branches.findLast((branch) => isWithin(branch, version));
  const next = branches.find((branch) => compareVersions(branch, version) > 0);
  const isNear = next === branches[0] || Number.parseInt(next ?? '') === Number.parseInt(version);
  const bound = newest ?? (isNear ? next : undefined);
  return bound ? { name: bound, isListed: false } : null;
}
