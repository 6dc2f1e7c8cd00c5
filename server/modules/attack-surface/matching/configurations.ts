import type { SystemFamily } from '#server/records/products/operating-systems.ts';
import type {
  Configuration,
  ConfigurationNode,
  CpeMatch,
} from '#server/records/vulnerabilities.ts';
import { identify, isSameProduct, type Product } from './products.ts';
import { runsOn } from './systems.ts';
import { compareVersions, isInRange, isPreRelease, splitUpdate } from './versions.ts';

export interface Installed {
  product: Product;
  version: string | null;
}

/** What an asset is known to run. */
export interface Host {
  installed: readonly Installed[];
  systems: readonly SystemFamily[];
}

/** Null is "cannot be seen": from outside, absence is never proof. */
type Truth = boolean | null;

function combine(values: Truth[], { operator, negate }: Configuration | ConfigurationNode): Truth {
  const decisive = operator === 'OR';
  if (values.includes(decisive)) return decisive !== negate;
  return values.includes(null) ? null : !decisive !== negate;
}

const products = new WeakMap<object, Product>();

/** Remembered, because one CVE is compared with many versions. */
export function productOf(named: { vendor: string | null; product: string }): Product {
  const product = products.get(named) ?? identify(named.vendor, named.product);
  products.set(named, product);
  return product;
}

export function coversVersion({ range, update }: CpeMatch, version: string): boolean {
  if (range === null) return false;
  if (update === undefined) return isInRange(version, range);
  const seen = splitUpdate(version);
  if (!isInRange(seen.base, range)) return false;
  if (update === '-') return seen.update === null;
  // Banners seldom show a service pack, but they do say when they are a release candidate.
  if (seen.update === null) return !isPreRelease(update);
  return compareVersions(`0${seen.update}`, `0${update}`) === 0;
}

/** These stand for a whole family. A family does not tell which release or distribution runs. */
const WHOLE_FAMILY = /^(?:windows|linux_kernel|macos|mac_os_x)$/;
const SYSTEM =
  /^windows(?:_(?:server|nt|xp|vista|rt|\d).*)?$|linux|^(?:macos|mac_os_x|(?:free|open|net)bsd)$/;

function isSystemPresent({ product, range }: CpeMatch, { systems }: Host): Truth {
  if (!SYSTEM.test(product)) return null;
  const truth = runsOn([product], systems);
  const isAnyRelease = WHOLE_FAMILY.test(product) && Object.keys(range ?? {}).length === 0;
  return truth && !isAnyRelease ? null : truth;
}

function isPresent(match: CpeMatch, host: Host): Truth {
  const candidates = host.installed.filter(({ product }) =>
    isSameProduct(product, productOf(match)),
  );
  if (candidates.length === 0) return isSystemPresent(match, host);
  if (match.range === null || Object.keys(match.range).length === 0) return true;
  if (candidates.some(({ version }) => version && coversVersion(match, version))) return true;
  return candidates.some(({ version }) => version === null) ? null : false;
}

export function holds(configuration: Configuration, host: Host): Truth {
  const nodes = configuration.nodes.map((node) => nodeHolds(node, host));
  return combine(nodes, configuration);
}

function nodeHolds(node: ConfigurationNode, host: Host): Truth {
  const matches = node.matches.map((match) => isPresent(match, host));
  return combine(matches, node);
}

/** Whether one product at one version can settle it, whatever else the asset runs. */
export function isPlainList({ operator, negate, nodes }: Configuration): boolean {
  const isAlternatives = operator === 'OR' || nodes.length === 1;
  return isAlternatives && !negate && nodes.every((node) => node.operator === 'OR' && !node.negate);
}

const NAMES_IN_NOTE = 3;

/** Says which conditions of a configuration could not be checked. */
export function describeUnseen(configuration: Configuration, host: Host): string {
  const unseen = configuration.nodes.filter((node) => nodeHolds(node, host) === null);
  const conditions = unseen.map((node) => {
    const open = node.matches.filter((match) => isPresent(match, host) === null);
    const names = [...new Set(open.map(({ vendor, product }) => `${vendor} ${product}`))];
    const listed = names.slice(0, NAMES_IN_NOTE).join(node.operator === 'OR' ? ' or ' : ' and ');
    const others = names.length > NAMES_IN_NOTE ? ' (among others)' : '';
    return `${node.negate ? 'without' : 'with'} ${listed.replaceAll('_', ' ')}${others}`;
  });
  return `Applies only ${conditions.join(' and ')}, which cannot be seen from here.`;
}
