import { addressScope } from '#contract/values/addresses.ts';
import type {
  Evidence,
  Seen,
  SeenComponent,
  SeenSystem,
} from '#server/modules/attack-surface/insights/evidence.ts';
import { componentKey, readComponent } from '#server/records/components.ts';
import { addressKey, type Key, keyText, keyType, nameKey } from '#server/records/keys.ts';
import type { HostSystem } from '#server/records/products/operating-systems.ts';
import type { Product } from '#server/records/products/products.ts';
import type { ScannerFinding, Target } from '#server/records/scanner-finding.ts';
import type { Service } from '#server/records/services.ts';
import { aliasesOf, type Placed } from './aliases.ts';
import { withGaps } from './gaps.ts';
import {
  type ByKey,
  byKey,
  type Observations,
  type SeenDocument,
  type SeenFact,
} from './observations.ts';
import { endWithFindings, type Listener, missedPort, replaceSoftware } from './replacement.ts';
import { judgeFindings, passKeys, Rescans, type Result, withOutcome } from './rescans.ts';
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

/** Other scanners report a port only beside a result, so its absence says nothing. */
const LISTS_PORTS = new Set(['nessus', 'masscan', 'httpx']);
/** Nessus says what it covered, and not which checks passed, but for those of an audit. */
const mayPass = ({ tool, check }: ScannerFinding): boolean =>
  tool !== 'nessus' || check.includes('/');

const idOf = ({ source, attribute, value }: SeenFact): string => `${source} ${attribute} ${value}`;
const factId = (source: string, port: number | null, product: Product): string =>
  `${source} ${port ?? ''} ${componentKey(product)}`;

/** A service's document has only a first and a last time. Sightings show a version that came back. */
function timesOf(service: Seen & Service, product: Product, facts: SeenFact[]) {
  const { firstSeen, lastSeen, source, port } = service;
  if (firstSeen === lastSeen) return undefined;
  const id = factId(source, port, product);
  const times = facts.find((fact) => idOf(fact) === id)?.times;
  return times?.filter((time) => firstSeen <= time && time <= lastSeen);
}

function toListener(service: Seen & Service, facts: SeenFact[] = []): Listener {
  const { endedAt, gaps, missed } = service;
  const components = service.products.map((product) =>
    toComponent(product, service, service.details, timesOf(service, product, facts)),
  );
  return {
    service,
    components: components.map((each) => withOutcome(each, { endedAt, gaps, missed })),
  };
}

/** Components that no service describes, such as those in a page capture or a sensor's log. */
function looseComponents(
  facts: SeenFact[],
  services: SeenDocument<Service>[],
  coverage: Coverage[],
): SeenComponent[] {
  if (facts.length === 0) return [];
  const described = new Set(
    services.flatMap(({ seen, body }) =>
      body.products.map((product) => factId(seen.source, body.port, product)),
    ),
  );
  return facts.flatMap((fact) => {
    if (described.has(idOf(fact))) return [];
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

const namedKeys = (targets: Target[]): Key[] =>
  [...new Set(targets.map(({ hostname }) => hostname))].flatMap(
    (name) => (name && nameKey(name)) || [],
  );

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
  const scannedAddresses = [...new Set([...scannedAt.values()].flat())];
  const addressScans = await readAddressScans(observations, scannedAddresses);
  const formerServices = await observations.documents<Service>(
    'service',
    scannedAddresses.filter((address) => serviceDocuments(address).length === 0),
  );

  const servicesAt = (address: string): Service[] => {
    const key = addressKey(address);
    return key ? [...serviceDocuments(key), ...formerServices(key)].map(({ body }) => body) : [];
  };
  const aliasesAt = ({ addresses }: Scanned, result: Placed) =>
    aliasesOf(result, addresses.map(keyText), servicesAt);
  const passKeysOf = (asset: Scanned, findings: ScannerFinding[]): Key[] =>
    findings.filter(mayPass).flatMap((finding) => passKeys(finding, aliasesAt(asset, finding)));
  const rescans = await Rescans.read(
    observations,
    [...new Set([...ownKeys, ...scannedAddresses, ...namedKeys(ownKeys.flatMap(targetsUnder))])],
    assets.flatMap((asset) =>
      passKeysOf(
        asset,
        findingDocuments(asset.key).map(({ body }) => body),
      ),
    ),
  );

  function softwareOf(
    asset: Scanned,
    services: (Seen & Service)[],
    coverage: Coverage[],
  ): SeenComponent[] {
    const facts = componentFacts(asset.key);
    // Sightings do not say which of several servers they are of.
    const isOneServer = services.every(({ address }) => address === services[0]?.address);
    const listeners = services.map((each) => toListener(each, isOneServer ? facts : []));
    const loose = looseComponents(facts, serviceDocuments(asset.key), coverage);
    if (loose.length === 0 && listeners.every(({ components }) => components.length === 0)) {
      return [];
    }

    // A scan by address can show that a name's software was upgraded, and the other way round.
    const alongside =
      keyType(asset.key) === 'ip' ? serviceDocuments(asset.key) : asset.addresses.flatMap(unnamed);
    const witnesses = alongside.filter(isOpen).map((each) => toListener(placed(each, coverage)));
    const addresses = asset.addresses.map(keyText);
    const scanTimes = coverage.map(({ seen }) => seen.lastSeen);
    const own = listeners.flatMap((each) =>
      replaceSoftware(each, [...listeners, ...witnesses], addresses, scanTimes),
    );
    const others = witnesses.flatMap(({ components }) => components);
    return endComponents([...own, ...loose], others, () => addresses, scanTimes);
  }

  function of(asset: Scanned, isClaimed: IsClaimed): ScanEvidence {
    const addresses = scannedAt.get(asset.key) ?? [];
    const scans = addresses.flatMap((address) => addressScans.get(address) ?? []);
    const coverage = scans.flatMap((each) => each.coverage);
    const open = ownDocuments(serviceDocuments, asset, isClaimed).filter(isOpen);
    const judge = (result: Result) =>
      rescans.judge(result, asset.addresses.map(keyText), aliasesAt(asset, result));
    const ports = open.map((document) => placed(document, coverage));
    const services = ports.map((port) => {
      const outcome =
        port.port !== null && LISTS_PORTS.has(port.tool) && judge({ ...port, check: '' });
      const service = outcome
        ? withOutcome(port, { ...outcome, missed: outcome.missed ?? missedPort(port, ports) })
        : port;
      const exposed = service.outside && addressScope(service.address) === 'public';
      return Object.assign(service, { exposed });
    });
    const reported = ownDocuments(findingDocuments, asset, isClaimed).map((each) =>
      placed(each, coverage),
    );
    const scannerFindings = judgeFindings(reported, judge);
    const components = endWithFindings(softwareOf(asset, services, coverage), scannerFindings);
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
        ...rescans.visitsOf(asset.key),
        ...coverage.filter(({ host }) => host.open.length === 0),
      ].map(({ seen }) => seen),
      scannedFromOutside: scans.some(({ fromOutside }) => fromOutside),
      related: [
        ...addresses,
        ...scans.flatMap(({ unfinished }) => unfinished),
        ...namedKeys([...ports, ...reported]),
        ...passKeysOf(asset, reported),
      ],
    };
  }

  const named = ownKeys.filter((key) => keyType(key) === 'ip').flatMap(targetsUnder);
  return { hostnames: [...new Set(named.flatMap(({ hostname }) => hostname ?? []))], of };
}
