import { addressScope } from '#contract/addresses.ts';
import { componentKey, readComponent } from '#server/importers/hosts/components.ts';
import type { Scan, ScannedHost } from '#server/importers/hosts/scans.ts';
import type { Service } from '#server/importers/hosts/services.ts';
import type { ScannerFinding, Target } from '#server/importers/scanners/finding.ts';
import type {
  Evidence,
  Seen,
  SeenComponent,
} from '#server/modules/attack-surface/insights/evidence.ts';
import { addressKey, type Key, keyText, keyType, textKey } from '#server/sightings/keys.ts';
import type { ByKey, Observations, SeenDocument, SeenFact } from './observations.ts';
import { closedAt, type Coverage, endComponents, endInference, toComponent } from './timeline.ts';

export interface ScanEvidence extends Pick<
  Evidence,
  'services' | 'scannedFromOutside' | 'components' | 'scannerFindings'
> {
  coverage: Coverage[];
  /** Every address at which it was scanned, and the scans of it that may yet be completed. */
  related: Key[];
}

/** A name with the addresses that it points at, or an address. */
export interface Scanned {
  key: Key;
  addresses: Key[];
}

/** Whether a host name is an asset itself. */
export type IsClaimed = (hostname: string) => boolean;

/** Evidence at an address belongs to the name by which it was reached, and is counted only once. */
function ownDocuments<Body extends Target>(
  documents: ByKey<SeenDocument<Body>>,
  { key }: Scanned,
  isClaimed: IsClaimed,
): SeenDocument<Body>[] {
  if (keyType(key) !== 'ip') return documents(key);
  return documents(key).filter(({ body }) => body.hostname === null || !isClaimed(body.hostname));
}

function componentsOfService(service: Seen & Service): SeenComponent[] {
  return service.products.map((product) => toComponent(product, service, service.details));
}

/** Components that no service describes, such as those in a page capture or a sensor's log. */
function looseComponents(
  facts: SeenFact[],
  services: SeenDocument<Service>[],
  coverage: Coverage[],
): SeenComponent[] {
  const described = new Set(
    services.flatMap(({ source, body }) =>
      body.products.map((product) => `${source} ${body.port ?? ''} ${componentKey(product)}`),
    ),
  );
  return facts.flatMap((fact) => {
    if (described.has(`${fact.source} ${fact.attribute} ${fact.value}`)) return [];
    const where = {
      ...fact,
      address: null,
      protocol: 'tcp' as const,
      port: Number(fact.attribute) || null,
    };
    return toComponent(
      readComponent(fact.value),
      { ...where, endedAt: closedAt(where, coverage) },
      null,
    );
  });
}

/** What scans say of each of these assets. `hostnames` are all by which the addresses were reached. */
export async function readScanEvidence(
  observations: Observations,
  assets: readonly Scanned[],
): Promise<{ hostnames: string[]; of(asset: Scanned, isClaimed: IsClaimed): ScanEvidence }> {
  const ownKeys = assets.map(({ key }) => key);
  const keys = [...new Set([...ownKeys, ...assets.flatMap(({ addresses }) => addresses)])];
  const serviceDocuments = await observations.documents<Service>('service', keys);
  const findingDocuments = await observations.documents<ScannerFinding>('scanner-finding', ownKeys);
  const componentFacts = await observations.facts('component', ownKeys);

  const targetsUnder = (key: Key): Target[] =>
    [...serviceDocuments(key), ...findingDocuments(key)].map(({ body }) => body);
  const scannedAt = new Map(
    assets.map(({ key, addresses }) => {
      const reached = new Set(targetsUnder(key).map(({ address }) => address ?? ''));
      return [
        key,
        [...new Set([...addresses, ...[...reached].flatMap((text) => addressKey(text) ?? [])])],
      ];
    }),
  );
  const allAddresses = [...new Set([...scannedAt.values()].flat())];
  const hosts = await observations.documents<ScannedHost>('scanned-host', allAddresses);
  const scanIds = new Set(allAddresses.flatMap(hosts).map(({ body }) => body.scan));
  const scans = await observations.documents<Scan>('scan', [...scanIds].map(textKey));
  const completeScans = new Map(
    [...scanIds].map((id) => [id, scans(textKey(id)).find(({ body }) => body.complete)?.body]),
  );

  function of(asset: Scanned, isClaimed: IsClaimed): ScanEvidence {
    const isName = keyType(asset.key) !== 'ip';
    const related = [...(scannedAt.get(asset.key) ?? [])];
    const visits = related.flatMap(hosts);
    const coverage: Coverage[] = [];
    for (const visit of visits) {
      const scan = completeScans.get(visit.body.scan);
      if (scan) coverage.push({ ...visit, scan, host: visit.body });
      else related.push(textKey(visit.body.scan));
    }
    const withEnd = <Body extends Service | ScannerFinding>({
      body,
      ...seen
    }: SeenDocument<Body>) => {
      const item = Object.assign(seen, body);
      return Object.assign(item, { endedAt: closedAt(item, coverage) });
    };

    const open = ownDocuments(serviceDocuments, asset, isClaimed).filter(
      ({ body }) => body.state === 'open',
    );
    const services = open.map(withEnd);
    // A scan by address can show that a name's software was upgraded, and the other way round.
    const alongside = asset.addresses
      .flatMap(serviceDocuments)
      .filter(({ body }) => body.state === 'open' && (body.hostname === null) === isName)
      .map(withEnd);
    const components = endComponents(
      [
        ...services.flatMap(componentsOfService),
        ...looseComponents(componentFacts(asset.key), serviceDocuments(asset.key), coverage),
      ],
      alongside.flatMap(componentsOfService),
      new Set(asset.addresses.map(keyText)),
    );
    const scannerFindings = ownDocuments(findingDocuments, asset, isClaimed)
      .map(withEnd)
      .map((finding) => ({ ...finding, endedAt: endInference(finding, components) }));
    const scannedFromOutside = visits.some(
      ({ outside, body }) => outside && addressScope(body.address) === 'public',
    );
    return { services, scannedFromOutside, components, scannerFindings, coverage, related };
  }

  const named = ownKeys.filter((key) => keyType(key) === 'ip').flatMap(targetsUnder);
  return { hostnames: [...new Set(named.flatMap(({ hostname }) => hostname ?? []))], of };
}
