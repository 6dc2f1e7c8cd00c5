import { groupBy } from '#server/lib/group-by.ts';
import { namedProducts } from '#server/modules/attack-surface/matching/match.ts';
import { isSameName, SERVER_WORDS } from '#server/modules/attack-surface/matching/names.ts';
import {
  identify,
  indexTerm,
  type Product,
  productKey,
  searchTerms,
} from '#server/modules/attack-surface/matching/products.ts';
import { resolveProduct, spellingsOf } from '#server/modules/attack-surface/matching/resolve.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { type CveScope, idsUnderTerms, readDetails, termsStartingWith } from './read.ts';
import { remembered } from './remembered.ts';

export interface Resolved {
  product: Product;
  /** The index terms under which its CVEs stand. */
  terms: string[];
  /** Set where only the name links it to the records. */
  caveat: string | null;
}

/** The products of the stored CVE data. It reads only those with a name like the one asked for. */
export class ProductCatalogue {
  private readonly termsByInitial = new Map<string, string[]>();
  private readonly productsByTerm = new Map<string, Product[]>();

  constructor(private readonly scope: CveScope) {}

  async resolve(seen: Product): Promise<Resolved> {
    if (seen.known) return { product: seen, terms: searchTerms(seen), caveat: null };

    const entries: { term: string; product: Product }[] = [];
    for (const term of await this.termsLike(seen)) {
      for (const product of await this.productsUnder(term)) entries.push({ term, product });
    }
    const { products, byNameAlone } = resolveProduct(
      seen,
      entries.map(({ product }) => product),
    );
    const terms = entries
      .filter(({ product }) => products.includes(product))
      .map(({ term }) => term);
    const { vendor, name } = products.at(-1) ?? seen;
    return {
      product: { ...seen, recordedAs: new Set(products.map(productKey)) },
      terms: [...new Set(terms)],
      caveat: byNameAlone
        ? `Matched by name alone to ${`${name} by ${vendor}`.replaceAll('_', ' ')}.`
        : null,
    };
  }

  /** A term lacks its maker's name, which may be the first word of what was seen, or all of it. */
  private async termsLike(seen: Product): Promise<Set<string>> {
    const names = spellingsOf(seen).flatMap((name) => [name, name.replace(/^[^_]+_/, '')]);
    const found = new Set(SERVER_WORDS);
    for (const name of new Set(names.filter(Boolean))) {
      const initial = name.slice(0, 1);
      const terms = await remembered(this.termsByInitial, initial, () =>
        termsStartingWith(this.scope, initial),
      );
      for (const term of terms) if (isSameName(name, term)) found.add(term);
    }
    return found;
  }

  private productsUnder(term: string): Promise<Product[]> {
    return remembered(this.productsByTerm, term, async () => {
      const products = new Map<string, Product>();
      for (const ids of chunksOf(await idsUnderTerms(this.scope, [term]))) {
        const named = [...(await readDetails(this.scope, ids)).values()].flatMap(namedProducts);
        const distinct = groupBy(named, ({ vendor, product }) => `${vendor} ${product}`);
        for (const [{ vendor, product }] of distinct.values()) {
          if (indexTerm(vendor, product) !== term) continue;
          const identified = identify(vendor, product);
          products.set(productKey(identified), identified);
        }
      }
      return [...products.values()];
    });
  }
}
