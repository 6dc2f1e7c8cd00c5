import { startOfMonth } from '#contract/time.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { InternalCve } from '#server/modules/attack-surface/coverage-tables.ts';
import { CveMatcher } from '#server/modules/attack-surface/cves/matcher.ts';
import { readSupportDates, storedKinds } from '#server/modules/attack-surface/cves/read.ts';
import type { Evidence, Seen } from '#server/modules/attack-surface/insights/evidence.ts';
import { isCounted } from '#server/modules/attack-surface/inventory.ts';
import { productKey } from '#server/modules/attack-surface/matching/products.ts';
import { supportTable } from '#server/modules/attack-surface/matching/support.ts';
import type {
  FindingFacts,
  SoftwareRow,
  SurfaceAsset,
} from '#server/modules/attack-surface/tables.ts';
import { type IntelView, intelViewOf } from '#server/modules/intel/intel-view.ts';
import { matchedAddresses } from '#server/modules/intel/matches/visitors.ts';
import { bit, type Bit, oneOf } from '#server/platform/db/sql.ts';
import type { Services } from '#server/platform/services.ts';
import { type Key, keyType, nameKey } from '#server/records/keys.ts';
import { assess } from './assess.ts';
import { readCertificateEvidence } from './certificate-evidence.ts';
import { readMentions } from './mentions.ts';
import { readNameEvidence } from './name-evidence.ts';
import { Observations } from './observations.ts';
import { type VisitReader, visitReader } from './reach.ts';
import { readScanEvidence } from './scan-evidence.ts';
import { endReportedCves } from './timeline.ts';

export interface Evaluation {
  asset: SurfaceAsset;
  checks: string;
  evidenceAt: number | null;
  scannedAt: number | null;
  checkedAt: number | null;
  checkedTimes: string;
  facts: FindingFacts[];
  internalCves: InternalCve[];
  software: SoftwareRow[];
  links: { assetId: number; key: Key; owns: Bit }[];
}

/** With no version, these only say what kind of machine or service it is. */
const NOT_SOFTWARE = new Set(['CDN', 'Hardware', 'Operating System']);

function newestOf(...lists: Seen[][]): number | null {
  let newest = 0;
  for (const list of lists) for (const { lastSeen } of list) newest = Math.max(newest, lastSeen);
  return newest || null;
}

/** The first time of the checks, and the last in each month. */
function monthlyTimes(checks: Seen[], rescans: Seen[]): string {
  if (checks.length === 0) return '';
  const timesOf = ({ firstSeen, lastSeen }: Seen): number[] => [firstSeen, lastSeen];
  const known = checks.flatMap(timesOf);
  const [first, last] = [known.reduce((a, b) => Math.min(a, b)), newestOf(checks) ?? 0];
  if (first === last) return String(first);

  // What stays the same has only a first and a last time. The scans between are known from these.
  const between = rescans.flatMap(timesOf).filter((time) => first < time && time < last);
  const times = [...known, ...between].sort((a, b) => a - b);
  const lastOfMonth = new Map(times.map((time) => [startOfMonth(time), time]));
  return [...new Set([first, ...lastOfMonth.values()])].join();
}

function openCves({ id: assetId }: SurfaceAsset, findings: FindingFacts[]): InternalCve[] {
  return findings.flatMap(({ cve, certainty, lastSeen, endedAt }) =>
    cve && endedAt === null ? { assetId, cve, certainty, lastSeen } : [],
  );
}

/** Evaluates one tenant's assets, a batch at a time, against the data stored when it was opened. */
export class Evaluator {
  private constructor(
    private readonly services: Services,
    private readonly intel: IntelView,
    private readonly observations: Observations,
    private readonly matcher: CveMatcher,
    private readonly published: Evidence['published'],
    private readonly supportOf: Evidence['supportOf'],
    private readonly visitsTo: VisitReader,
  ) {}

  static async open(services: Services, tenantId: number): Promise<Evaluator> {
    const intel = await intelViewOf(services, { tenantId });
    const { sources } = intel;
    const scope = { db: services.reference, sources: sources.ids };
    const observations = new Observations(services.sightings, sources.all);
    const supportOf = supportTable(await readSupportDates(scope));
    const matcher = new CveMatcher(scope);
    const visitsTo = visitReader(intel, await matchedAddresses(intel));
    return new Evaluator(
      services,
      intel,
      observations,
      matcher,
      await storedKinds(scope),
      supportOf,
      visitsTo,
    );
  }

  /** Addresses come after all names, since they keep only what no name has claimed. */
  async *evaluate(assets: readonly SurfaceAsset[], now: number): AsyncIterable<Evaluation> {
    const { observations, published } = this;
    const keys = assets.map(({ key }) => key);
    const nameEvidence = await readNameEvidence(observations, keys);
    const targets = assets.map((asset) => ({ asset, key: asset.key, ...nameEvidence(asset.key) }));
    const scans = await readScanEvidence(observations, targets);
    const { owners, counted } = await this.readClaims(assets, scans.hostnames);
    const ownerKeys = [...owners.values()].flat().map(({ name }) => name);
    const certificatesOf = await readCertificateEvidence(observations, [
      ...new Set([...keys, ...ownerKeys]),
    ]);
    const mentionsOf = await readMentions(this.intel, keys);

    for (const target of targets) {
      const { asset, key, kind, dns, emptyAnswers, registrations, addresses } = target;
      const names = owners.get(`${asset.vendorId} ${key}`)?.map(({ name }) => name) ?? [];
      const isClaimed = (hostname: string): boolean => counted.has(`${asset.vendorId} ${hostname}`);
      const scanned = scans.of(target, isClaimed);
      const { services, components, scannerFindings, scannedFromOutside, coverage, related } =
        scanned;
      const evidence: Evidence = {
        services,
        components,
        scannerFindings,
        scannedFromOutside,
        name: asset.name,
        kind,
        now,
        dns,
        emptyAnswers,
        registrations,
        published,
        supportOf: this.supportOf,
        certificates: certificatesOf(key, coverage, names),
        mentions: mentionsOf?.(key) ?? null,
        cves: endReportedCves(await this.matcher.cvesOf(scanned), components),
      };
      const { checks, findings } = assess(evidence, await this.visitsTo(related));
      const portScans = coverage.map(({ seen }) => seen);
      const scanResults = [services, components, scannerFindings, portScans];
      const linked = [...new Set([...related, ...target.related])].filter((other) => other !== key);
      yield {
        asset,
        checks: checks.join(),
        evidenceAt: newestOf(...scanResults, evidence.certificates, registrations, dns),
        scannedAt: newestOf(...scanResults),
        checkedAt: newestOf(scanned.inspections, components),
        checkedTimes: monthlyTimes([...scanned.inspections, ...components], portScans),
        facts: isCounted(asset) ? findings : [],
        internalCves: isCounted(asset) ? [] : openCves(asset, findings),
        software: await this.softwareOf(asset, evidence),
        links: linked.map((other) => ({
          assetId: asset.id,
          key: other,
          owns: bit(addresses.includes(other)),
        })),
      };
    }
  }

  /** The names that point at these addresses, and which of the host names are assets themselves. */
  private async readClaims(assets: readonly SurfaceAsset[], hostnames: string[]) {
    const db = this.services.workspace;
    const tenantId = assets[0]?.tenantId ?? 0;
    const addresses = assets.flatMap(({ key }) => (keyType(key) === 'ip' ? key : []));
    const links = await db
      .selectFrom('surfaceLinks as link')
      .crossJoin('surfaceAssets as owner')
      .whereRef('owner.id', '=', 'link.assetId')
      .select(['link.key as address', 'owner.key as name', 'vendorId'])
      .where(oneOf('link.key', addresses))
      .where('owns', '=', 1)
      .where('tenantId', '=', tenantId)
      .execute();
    const names = await db
      .selectFrom('surfaceAssets')
      .select(['vendorId', 'name'])
      .where('tenantId', '=', tenantId)
      .where(
        oneOf(
          'key',
          hostnames.flatMap((name) => nameKey(name) ?? []),
        ),
      )
      .execute();
    return {
      owners: groupBy(links, ({ vendorId, address }) => `${vendorId} ${address}`),
      counted: new Set(names.map(({ vendorId, name }) => `${vendorId} ${name}`)),
    };
  }

  /** What the asset runs, and whether each product and its version could be checked. */
  private async softwareOf(asset: SurfaceAsset, { components }: Evidence): Promise<SoftwareRow[]> {
    const rows = new Map<string, SoftwareRow>();
    for (const { product: seen, label, category, version, lastSeen, endedAt } of components) {
      if (endedAt !== null) continue;
      const keys = await this.matcher.recordedAs(seen);
      if (keys.length === 0 && version === null && NOT_SOFTWARE.has(category)) continue;
      // The mark keeps an unresolved product apart from any that a record names.
      const product = keys.join(' ') || `?${productKey(seen)}`;
      const other = rows.get(product);
      rows.set(product, {
        assetId: asset.id,
        tenantId: asset.tenantId,
        vendorId: asset.vendorId,
        product,
        label: other?.label ?? label,
        versioned: other?.versioned || bit(version !== null),
        resolved: bit(keys.length > 0),
        lastSeen: Math.max(lastSeen, other?.lastSeen ?? 0),
      });
    }
    return [...rows.values()];
  }
}
