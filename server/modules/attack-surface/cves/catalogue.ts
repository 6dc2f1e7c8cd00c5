import { groupBy } from '#server/lib/group-by.ts';
import { squash } from '#server/modules/attack-surface/matching/makers.ts';
import { namedProducts } from '#server/modules/attack-surface/matching/match.ts';
import { SERVER_WORDS, spellingKeys } from '#server/modules/attack-surface/matching/names.ts';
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
  private readonly termsByInitial = new Map<string, Map<string, { term: string }[]>>();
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
      const index = await this.termsBySpelling(name.charAt(0));
      const asServer = SERVER_WORDS.map((words) => spellingKeys(name)[0] + squash(words));
      for (const key of [...spellingKeys(name), ...asServer]) {
        for (const { term } of index.get(key) ?? []) found.add(term);
      }
    }
    return found;
  }

  private termsBySpelling(initial: string): Promise<Map<string, { term: string }[]>> {
    return remembered(this.termsByInitial, initial, async () => {
      const terms = await termsStartingWith(this.scope, initial);
      const spellings = terms.flatMap((term) => spellingKeys(term).map((key) => ({ key, term })));
      return groupBy(spellings, ({ key }) => key);
    });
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
