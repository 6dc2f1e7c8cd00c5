import type { AssetDetails } from '#contract/routes/attack-surface/asset-record.ts';
import { type Port, productsOf } from '#server/modules/hosts/ports.ts';
import { readComponent } from '#server/records/components.ts';
import type { Kind } from '#server/records/fact.ts';
import { type Key, keyText } from '#server/records/keys.ts';
import type { Product } from '#server/records/products/products.ts';
import type { SeenRecord } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import { presentedCertificates } from './certificates.ts';
import { type Period, spanOf, timed, type Timed, withTimes } from './wire.ts';

type Component = NonNullable<AssetDetails['webComponents']>[number];

/** The newest so many of each list are enough to describe an asset. */
const MOST_VALUES = 200;

export async function recordsOf(
  { sightings, sources }: View,
  key: Key,
  kind: Kind,
  attributes?: string[],
): Promise<SeenRecord[]> {
  const selection = { sources, kinds: [kind], side: 'subject', keys: [key], attributes } as const;
  return (await sightings.list(selection, { size: MOST_VALUES })).records;
}

export async function dnsValues(
  view: View,
  key: Key,
  ...types: string[]
): Promise<({ value: string; count: number } & Timed)[]> {
  const records = await recordsOf(view, key, 'dns', types);
  return withTimes(records, ({ value, count }) => ({ value: keyText(value), count }));
}

export function componentFields({ label, version, category }: Product): Record<
  'webComponentName' | 'webComponentVersion' | 'webComponentCategory',
  string
> & {
  cves: [];
} {
  return {
    webComponentName: label,
    webComponentVersion: version ?? '',
    webComponentCategory: category,
    cves: [],
  };
}

function toComponent(
  product: Product,
  seen: (Period & { current: boolean; port: number | null; count: number })[],
): Component {
  return {
    ...componentFields(product),
    ...timed(
      spanOf(seen),
      seen.some(({ current }) => current),
    ),
    ruleid: [],
    count: seen.reduce((sum, { count }) => sum + count, 0),
    ports: seen.flatMap(({ port, firstSeen, lastSeen, count }) =>
      port === null ? [] : [{ port, firstSeen, lastSeen, count }],
    ),
  };
}

/** One entry for each version of a product. Where a port was scanned, the scans say what still runs. */
function toComponents(records: readonly SeenRecord[], ports: readonly Port[]): Component[] {
  const running = ports.flatMap(productsOf).filter(({ current }) => current);
  const seen = withTimes(records, ({ value, attribute, count }) => ({
    value,
    count,
    port: Number(attribute) || null,
  }));
  return [...new Set(seen.map(({ value }) => value))].map((value) => {
    const product = readComponent(value);
    const runs = running.some(
      ({ label, version }) => label === product.label && version === product.version,
    );
    const places = seen.filter((each) => each.value === value);
    const isScanned = (port: number | null): boolean => ports.some(({ number }) => number === port);
    return toComponent(
      product,
      places.map((place) => (isScanned(place.port) ? { ...place, current: runs } : place)),
    );
  });
}

/** What runs on a host, an address or a page. `only` keeps the components of the given ports. */
export async function serverFields(
  view: View,
  key: Key,
  ports: readonly Port[],
  only = false,
): Promise<Partial<AssetDetails>> {
  const components = await recordsOf(
    view,
    key,
    'component',
    only ? ports.map(({ number }) => String(number)) : undefined,
  );
  const sslCerts = await presentedCertificates(view, [key]);
  const services = ports.map((port) => {
    const { number, protocol, state, reports, lastScan } = port;
    const banners = reports.filter(({ body }) => body.banner);
    return {
      port: number,
      protocol,
      address: keyText(port.key),
      scheme: reports.find(({ body }) => body.name)?.body.name ?? '',
      latestPortState: { port: number, portState: state.toUpperCase(), lastSeen: lastScan },
      webComponents: productsOf(port).map((product) =>
        toComponent(product, [{ ...product, port: number, count: 0 }]),
      ),
      sslCerts: sslCerts.filter((certificate) => certificate.ports.includes(number)),
      banners: withTimes(banners, ({ body }) => ({ port: number, banner: body.banner })),
      scanMetadata: reports.map(({ body, firstSeen, lastSeen }) => ({
        port: number,
        bannerMetadata: body.tool,
        startScan: firstSeen,
        endScan: lastSeen,
      })),
      exceptions: [],
      ...timed(spanOf(reports), state === 'open'),
    };
  });
  return {
    services: services.sort((a, b) => a.port - b.port),
    webComponents: toComponents(components, ports),
    sslCerts,
    attributes: withTimes(await recordsOf(view, key, 'tracker'), ({ attribute, value }) => ({
      attributeType: attribute,
      attributeValue: keyText(value),
    })),
    cookies: withTimes(await recordsOf(view, key, 'cookie'), ({ attribute, value }) => ({
      cookieDomain: attribute,
      cookieName: keyText(value),
    })),
    headers: [],
  };
}
