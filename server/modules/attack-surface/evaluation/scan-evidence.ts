import { addressScope } from '#contract/values/addresses.ts';
import type {
  Evidence,
  Seen,
  SeenComponent,
  SeenSystem,
} from '#server/modules/attack-surface/insights/evidence.ts';
import { componentKey, readComponent } from '#server/records/components.ts';
import { addressKey, type Key, keyText, keyType } from '#server/records/keys.ts';
import type { HostSystem } from '#server/records/operating-systems.ts';
import type { ScannerFinding, Target } from '#server/records/scanner-finding.ts';
import type { Service } from '#server/records/services.ts';
import { withGaps } from './gaps.ts';
import {
  type ByKey,
  byKey,
  type Observations,
  type SeenDocument,
  type SeenFact,
} from './observations.ts';
import { readAddressScans } from './scan-coverage.ts';
import {
  closedAt,
  type Coverage,
  endComponents,
  endInference,
  portGaps,
  toComponent,
} from './timeline.ts';

export interface ScanEvidence extends Pick<
  Evidence,
  'services' | 'scannedFromOutside' | 'components' | 'scannerFindings'
> {
  coverage: Coverage[];
  systems: SeenSystem[];
  /** The scans that showed what it runs or that nothing is open, under any of its names. */
  inspections: Seen[];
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
  return service.products.map((product) =>
    withGaps(toComponent(product, service, service.details), service.gaps ?? []),
  );
}

/** Components that no service describes, such as those in a page capture or a sensor's log. */
function looseComponents(
  facts: SeenFact[],
  services: SeenDocument<Service>[],
  coverage: Coverage[],
): SeenComponent[] {
  const described = new Set(
    services.flatMap(({ seen, body }) =>
      body.products.map((product) => `${seen.source} ${body.port ?? ''} ${componentKey(product)}`),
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

function placed<Body extends Service | ScannerFinding>(
  { seen, body }: SeenDocument<Body>,
  coverage: Coverage[],
): Seen & Body {
  const item = Object.assign({}, seen, body);
  item.endedAt = closedAt(item, coverage);
  return withGaps(item, portGaps(item, coverage));
}

/** A bare open port, as masscan lists it, says nothing about flaws. */
const isIdentified = ({ body }: SeenDocument<Service>): boolean =>
  body.products.length > 0 || (body.name !== null && !body.guessed);

const isOpen = ({ body }: SeenDocument<Service>): boolean => body.state === 'open';

/** What scans say of each of these assets. `hostnames` are all by which the addresses were reached. */
export async function readScanEvidence(
  observations: Observations,
  assets: readonly Scanned[],
): Promise<{ hostnames: string[]; of(asset: Scanned, isClaimed: IsClaimed): ScanEvidence }> {
  const ownKeys = assets.map(({ key }) => key);
  const keys = [...new Set([...ownKeys, ...assets.flatMap(({ addresses }) => addresses)])];
  const serviceDocuments = await observations.documents<Service>('service', keys);
  const findingDocuments = await observations.documents<ScannerFinding>('scanner-finding', ownKeys);
  const systemDocuments = await observations.documents<HostSystem>('host-system', keys);
  const componentFacts = await observations.facts('component', ownKeys);
  const unnamed = byKey(
    keys.flatMap(serviceDocuments).filter(({ body }) => body.hostname === null),
    ({ key }) => key,
  );

  const targetsUnder = (key: Key): Target[] =>
    [...serviceDocuments(key), ...findingDocuments(key)].map(({ body }) => body);
  function addressesOf({ key, addresses }: Scanned): Key[] {
    if (keyType(key) === 'ip') return [key];
    const reached = new Set(targetsUnder(key).map(({ address }) => address ?? ''));
    return [...new Set([...addresses, ...[...reached].flatMap((text) => addressKey(text) ?? [])])];
  }
  const scannedAt = new Map(assets.map((asset) => [asset.key, addressesOf(asset)]));
  const addressScans = await readAddressScans(observations, [
    ...new Set([...scannedAt.values()].flat()),
  ]);

  function softwareOf(
    asset: Scanned,
    services: (Seen & Service)[],
    coverage: Coverage[],
  ): SeenComponent[] {
    const own = [
      ...services.flatMap(componentsOfService),
      ...looseComponents(componentFacts(asset.key), serviceDocuments(asset.key), coverage),
    ];
    if (own.length === 0) return own;
    // A scan by address can show that a name's software was upgraded, and the other way round.
    const alongside =
      keyType(asset.key) === 'ip' ? serviceDocuments(asset.key) : asset.addresses.flatMap(unnamed);
    const witnesses = alongside
      .filter(isOpen)
      .flatMap((each) => componentsOfService(placed(each, coverage)));
    const scanTimes = coverage.map(({ seen }) => seen.lastSeen);
    return endComponents(own, witnesses, () => asset.addresses.map(keyText), scanTimes);
  }

  function of(asset: Scanned, isClaimed: IsClaimed): ScanEvidence {
    const addresses = scannedAt.get(asset.key) ?? [];
    const scans = addresses.flatMap((address) => addressScans.get(address) ?? []);
    const coverage = scans.flatMap((each) => each.coverage);
    const open = ownDocuments(serviceDocuments, asset, isClaimed).filter(isOpen);
    const services = open.map((document) => {
      const service = placed(document, coverage);
      const exposed = service.outside && addressScope(service.address) === 'public';
      return Object.assign(service, { exposed });
    });
    const components = softwareOf(asset, services, coverage);
    const scannerFindings = ownDocuments(findingDocuments, asset, isClaimed).map((each) =>
      placed(each, coverage),
    );
    for (const finding of scannerFindings) finding.endedAt = endInference(finding, components);
    return {
      services,
      components,
      scannerFindings,
      coverage,
      systems: [asset.key, ...asset.addresses]
        .flatMap(systemDocuments)
        .map(({ seen, body }) => ({ ...seen, ...body })),
      inspections: [
        ...[...serviceDocuments(asset.key), ...asset.addresses.flatMap(unnamed)].filter(
          isIdentified,
        ),
        ...findingDocuments(asset.key),
        ...coverage.filter(({ host }) => host.open.length === 0),
      ].map(({ seen }) => seen),
      scannedFromOutside: scans.some(({ fromOutside }) => fromOutside),
      related: [...addresses, ...scans.flatMap(({ unfinished }) => unfinished)],
    };
  }

  const named = ownKeys.filter((key) => keyType(key) === 'ip').flatMap(targetsUnder);
  return { hostnames: [...new Set(named.flatMap(({ hostname }) => hostname ?? []))], of };
}
