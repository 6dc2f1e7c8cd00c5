import type {
  CveEvidence,
  CveRating,
  Evidence,
  SeenComponent,
  SeenSystem,
} from '#server/modules/attack-surface/insights/evidence.ts';
import { isPlainList, productOf } from '#server/modules/attack-surface/matching/configurations.ts';
import {
  type Match,
  matchVersion,
  settle,
  withNote,
} from '#server/modules/attack-surface/matching/match.ts';
import {
  isSameProduct,
  type Product,
  productKey,
} from '#server/modules/attack-surface/matching/products.ts';
import {
  compareVersions,
  newestVersion,
} from '#server/modules/attack-surface/matching/versions.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import type { Severity } from '#server/records/scanner-finding.ts';
import type { Applicability } from '#server/records/vulnerabilities.ts';
import { ProductCatalogue, type Resolved } from './catalogue.ts';
import { systemsOf } from './host-systems.ts';
import { type CveScope, idsUnderTerms, readCves, readDetails } from './read.ts';
import { remembered } from './remembered.ts';

interface Candidate extends Applicability {
  id: string;
  rating: CveRating;
}

interface VersionMatch {
  id: string;
  rating: CveRating;
  matches: Match[];
}

type VersionEvidence = Extract<CveEvidence, { by: 'version' }>;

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

/** Finds the CVEs of assets. It lives for one evaluation, and reads each product's CVEs once. */
export class CveMatcher {
  private readonly catalogue: ProductCatalogue;
  private readonly resolved = new Map<string, Resolved>();
  private readonly byProduct = new Map<string, Candidate[]>();
  private readonly byVersion = new Map<string, VersionMatch[]>();
  /** Null for a CVE that was withdrawn. */
  private readonly ratings = new Map<string, CveRating | null>();

  constructor(private readonly scope: CveScope) {
    this.catalogue = new ProductCatalogue(scope);
  }

  /** The keys of the names that stored CVEs give a product. With none, it cannot be checked. */
  async recordedAs(seen: Product): Promise<string[]> {
    if ((await this.candidates(seen)).length === 0) return [];
    const { product } = await this.resolve(seen);
    return [...(product.recordedAs ?? [productKey(product)])].sort();
  }

  async cvesOf(
    evidence: Pick<Evidence, 'components' | 'scannerFindings' | 'services'> & {
      systems: SeenSystem[];
    },
  ): Promise<CveEvidence[]> {
    const found: CveEvidence[] = [];
    const ruledOut = new Set<string>();
    for (const component of evidence.components) {
      const matched = await this.matchesOf(component);
      if (matched.length === 0) continue;
      const { product } = await this.resolve(component.product);
      const others = evidence.components.filter((other) => other !== component && !other.endedAt);
      const host = {
        installed: [{ product, version: component.version }, ...others],
        systems: systemsOf(component, evidence),
      };
      const own: VersionEvidence[] = [];
      for (const { id, rating, matches } of matched) {
        const match = settle(matches, host);
        if (match) own.push({ id, rating, by: 'version', component, match });
        else ruledOut.add(id);
      }
      if (component.endedAt === null) await this.noteSafeVersion(component, own, host);
      for (const each of own) found.push(each);
    }
    for (const { id } of found) ruledOut.delete(id);

    // Tools that infer a CVE from a version do not look at what the software runs on.
    for (const service of evidence.services) {
      for (const id of service.inferredCves) {
        const rating = await this.rate(id);
        if (rating && !ruledOut.has(id)) found.push({ id, rating, by: 'provider', service });
      }
    }
    for (const finding of evidence.scannerFindings) {
      for (const id of finding.severity === 'info' ? [] : finding.cves) {
        if (finding.inferred && ruledOut.has(id)) continue;
        const rating = await this.rate(id);
        const cvss = rating?.cvss ?? finding.cvss ?? CVSS_OF_SEVERITY[finding.severity];
        if (rating) found.push({ id, rating: { ...rating, cvss }, by: 'scanner', finding });
      }
    }
    return found;
  }

  /** The version that mends today's flaws may have others, so the advice moves on past those. */
  private async noteSafeVersion(
    component: SeenComponent,
    flaws: VersionEvidence[],
    host: Parameters<typeof settle>[1],
  ): Promise<void> {
    const mending = newestVersion(flaws.map(({ match }) => match.fixedIn));
    let version = mending;
    while (version) {
      const later = await this.matchesOf({ product: component.product, version });
      const next = newestVersion(later.map(({ matches }) => settle(matches, host)?.fixedIn));
      if (!next || compareVersions(next, version) <= 0) break;
      version = next;
    }
    if (version !== mending) for (const flaw of flaws) flaw.safeFrom = version;
  }

  private rate(id: string): Promise<CveRating | null> {
    return remembered(this.ratings, id, async () => {
      const cve = (await readCves(this.scope, [id])).get(id);
      return cve?.rejected ? null : ratingOf(cve ?? UNRATED);
    });
  }

  private resolve(seen: Product): Promise<Resolved> {
    return remembered(this.resolved, productKey(seen), () => this.catalogue.resolve(seen));
  }

  private async matchesOf({
    product: seen,
    version,
  }: Pick<SeenComponent, 'product' | 'version'>): Promise<VersionMatch[]> {
    if (version === null) return [];
    return remembered(this.byVersion, `${productKey(seen)} ${version}`, async () => {
      const { product, caveat } = await this.resolve(seen);
      return (await this.candidates(seen)).flatMap((cve) => {
        const matches = matchVersion(cve, product, version).map((match) => withNote(match, caveat));
        return matches.length > 0 ? { id: cve.id, rating: cve.rating, matches } : [];
      });
    });
  }

  private candidates(seen: Product): Promise<Candidate[]> {
    return remembered(this.byProduct, productKey(seen), async () => {
      const { product, terms } = await this.resolve(seen);
      const candidates: Candidate[] = [];
      for (const ids of chunksOf(await idsUnderTerms(this.scope, terms))) {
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
