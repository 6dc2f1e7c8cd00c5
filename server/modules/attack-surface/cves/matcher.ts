import type {
  CveEvidence,
  CveRating,
  Evidence,
  SeenComponent,
} from '#server/modules/attack-surface/insights/evidence.ts';
import { isPlainList, productOf } from '#server/modules/attack-surface/matching/configurations.ts';
import { type Match, matchVersion, settle } from '#server/modules/attack-surface/matching/match.ts';
import {
  isSameProduct,
  type Product,
  productKey,
  searchTerms,
} from '#server/modules/attack-surface/matching/products.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Severity } from '#server/records/scanner-finding.ts';
import type { Applicability } from '#server/records/vulnerabilities.ts';
import { type CveScope, idsUnderTerms, readCves, readDetails } from './read.ts';

interface Candidate extends Applicability {
  id: string;
  rating: CveRating;
}

interface VersionMatch {
  id: string;
  rating: CveRating;
  matches: Match[];
}

const UNRATED: CveRating = { cvss: null, epss: null, published: null, exploitedSince: null };
/** The lowest CVSS score of each severity, for a CVE of which only a scanner has told us. */
const CVSS_OF_SEVERITY: Record<Severity, number | null> = {
  critical: 9,
  high: 7,
  medium: 4,
  low: 0.1,
  info: null,
};

function ratingOf({ cvss, epss, published, exploitedSince }: CveRating): CveRating {
  return { cvss, epss, published, exploitedSince };
}

/** Drops what a record says of other products, which is most of it, before it is kept in memory. */
function narrow(cve: Applicability, product: Product): Applicability {
  const isOwn = (named: Parameters<typeof productOf>[0]): boolean =>
    isSameProduct(productOf(named), product);
  const configurations = cve.configurations
    .filter(({ nodes }) => nodes.some(({ matches }) => matches.some(isOwn)))
    .map((configuration) => {
      if (!isPlainList(configuration)) return configuration;
      const nodes = configuration.nodes.map((node) => ({
        ...node,
        matches: node.matches.filter(isOwn),
      }));
      return { ...configuration, nodes };
    });
  return { configurations, affected: cve.affected.filter(isOwn) };
}

async function remembered<Value>(
  cache: Map<string, Value>,
  key: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  if (!cache.has(key)) cache.set(key, await compute());
  return cache.get(key) as Value;
}

/** Finds the CVEs of assets. It lives for one evaluation, and reads each product's CVEs once. */
export class CveMatcher {
  private readonly byProduct = new Map<string, Candidate[]>();
  private readonly byVersion = new Map<string, VersionMatch[]>();
  /** Null for a CVE that was withdrawn. */
  private readonly ratings = new Map<string, CveRating | null>();

  constructor(private readonly scope: CveScope) {}

  async hasCves(product: Product): Promise<boolean> {
    return (await this.candidates(product)).length > 0;
  }

  async cvesOf(
    evidence: Pick<Evidence, 'components' | 'scannerFindings' | 'services'>,
  ): Promise<CveEvidence[]> {
    const found: CveEvidence[] = [];
    for (const component of evidence.components) {
      const beside = evidence.components.filter((other) => other === component || !other.endedAt);
      for (const { id, rating, matches } of await this.matchesOf(component)) {
        const match = settle(matches, beside);
        if (match) found.push({ id, rating, by: 'version', component, match });
      }
    }
    for (const service of evidence.services) {
      for (const id of service.inferredCves) {
        const rating = await this.rate(id);
        if (rating) found.push({ id, rating, by: 'provider', service });
      }
    }
    for (const finding of evidence.scannerFindings) {
      for (const id of finding.severity === 'info' ? [] : finding.cves) {
        const rating = await this.rate(id);
        const cvss = rating?.cvss ?? finding.cvss ?? CVSS_OF_SEVERITY[finding.severity];
        if (rating) found.push({ id, rating: { ...rating, cvss }, by: 'scanner', finding });
      }
    }
    return found;
  }

  private rate(id: string): Promise<CveRating | null> {
    return remembered(this.ratings, id, async () => {
      const cve = (await readCves(this.scope, [id])).get(id);
      return cve?.rejected ? null : ratingOf(cve ?? UNRATED);
    });
  }

  private async matchesOf({ product, version }: SeenComponent): Promise<VersionMatch[]> {
    if (version === null) return [];
    return remembered(this.byVersion, `${productKey(product)} ${version}`, async () =>
      (await this.candidates(product)).flatMap((cve) => {
        const matches = matchVersion(cve, product, version);
        return matches.length > 0 ? { id: cve.id, rating: cve.rating, matches } : [];
      }),
    );
  }

  private candidates(product: Product): Promise<Candidate[]> {
    return remembered(this.byProduct, productKey(product), async () => {
      const candidates: Candidate[] = [];
      for (const ids of chunksOf(await idsUnderTerms(this.scope, searchTerms(product)))) {
        const cves = await readCves(this.scope, ids);
        for (const [id, details] of await readDetails(this.scope, ids)) {
          const cve = cves.get(id);
          const own = narrow(details, product);
          if (!cve || cve.rejected || own.configurations.length + own.affected.length === 0) {
            continue;
          }
          candidates.push({ id, rating: ratingOf(cve), ...own });
        }
      }
      return candidates;
    });
  }
}
