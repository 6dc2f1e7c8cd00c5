import { addComponents } from '#server/records/components.ts';
import { type Product, productOfCpe } from '#server/records/products/products.ts';
import {
  addScannerFinding,
  addTarget,
  type Severity,
  shorten,
  type Target,
} from '#server/records/scanner-finding.ts';
import { addPassedCheck } from '#server/records/scanner-visits.ts';
import { addService, type Protocol } from '#server/records/services.ts';
import type { Sink } from '#server/records/sink.ts';
import { readCveId } from '#server/records/vulnerabilities.ts';

/** One result of one plugin, from either kind of export. */
export interface NessusItem {
  plugin: string;
  /** The plugin, or one of the checks of a compliance plugin. */
  check: string;
  name: string;
  severity: Severity;
  /** Null for the host as a whole, which Nessus calls port 0. */
  port: number | null;
  protocol: Protocol;
  service: string | null;
  cves: string[];
  cwes: string[];
  cvss: number | null;
  cpes: string[];
  description: string;
  solution: string;
  output: string;
  flaggedPotential: boolean;
  needsLogin?: boolean;
  hasPassed?: boolean;
}

export const NO_ZONE_WARNING = 'Nessus gave its times without a zone, so they were read as UTC.';

const CPE_LIST_PLUGIN = '45590';
const RESTS_ON_VERSION = [
  /according to (?:its|the|their)\b|self-reported|version number/i,
  /(?:installed|fixed|reported) version\s*:|remote package installed/i,
  /\bversion of .{1,120}\b(?:prior to|earlier than|older than)/i,
];
const VERSION_LINE = /^[ \t]*(?:installed |reported )?version\s*:\s*(\d\S*)/gim;
/** Nessus's names for services, where they are not nmap's. */
const SERVICE_NAMES: Record<string, string> = {
  www: 'http',
  cifs: 'microsoft-ds',
  msrdp: 'ms-wbt-server',
  mssql: 'ms-sql-s',
  dns: 'domain',
};

/** The file is wrapped and indented for display. */
function unwrap(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** One plugin reports every check of an audit. Only a failed check is a finding. */
export function asComplianceCheck(item: NessusItem, name: string, result: string): NessusItem {
  const ifFailed = item.severity === 'info' ? 'high' : item.severity;
  return {
    ...item,
    check: `${item.plugin}/${unwrap(name)}`,
    name,
    severity: /^failed$/i.test(result) ? ifFailed : 'info',
    hasPassed: /^passed$/i.test(result),
    needsLogin: true,
  };
}

/** A plugin about one product says which versions of it it saw. */
function productsIn({ cpes, output }: NessusItem): Product[] {
  const [cpe] = cpes;
  if (!cpe?.startsWith('cpe:/a:') || cpes.length > 1) return [];
  const unversioned = cpe.split(':').slice(0, 4).join(':');
  const versions = [...output.matchAll(VERSION_LINE)].map(([, version]) => version);
  return versions.flatMap((version) => productOfCpe(`${unversioned}:${version}`) ?? []);
}

function listedProducts(items: readonly NessusItem[]): Product[] {
  const list = items.find(({ plugin }) => plugin === CPE_LIST_PLUGIN)?.output ?? '';
  return (list.match(/(?<![\w-])cpe:\/\S+/g) ?? []).flatMap((cpe) => productOfCpe(cpe) ?? []);
}

function addSoftware(sink: Sink, target: Target, items: NessusItem[], time: number | null): void {
  const ports = new Map<string, { item: NessusItem; products: Product[] }>();
  for (const item of items) {
    if (item.port === null) continue;
    const place = `${item.protocol}/${item.port}`;
    const products = [...(ports.get(place)?.products ?? []), ...productsIn(item)];
    ports.set(place, { item, products });
  }

  const report = (item: NessusItem | null, products: Product[]): void => {
    const port = item?.port ?? null;
    if (target.address === null) {
      return addComponents(sink, { host: target.hostname ?? '', port }, products, time);
    }
    const service = item?.service?.replace(/\?$/, '') ?? null;
    const name = service && service !== 'unknown' ? (SERVICE_NAMES[service] ?? service) : null;
    const details = { port, protocol: item?.protocol, name, guessed: item?.service?.endsWith('?') };
    const where = { hostname: target.hostname, address: target.address };
    addService(sink, { ...where, ...details, products, tool: 'nessus' }, time);
  };
  for (const { item, products } of ports.values()) report(item, products);

  const placed = [...ports.values()].flatMap(({ products }) => products.map(({ label }) => label));
  const unplaced = listedProducts(items).filter(({ label }) => !placed.includes(label));
  if (unplaced.length > 0) report(null, unplaced);
}

/** Sends all that Nessus says about one host: its open ports, its software and its findings. */
export function addNessusItems(
  sink: Sink,
  target: Target,
  items: NessusItem[],
  time: number | null,
): void {
  addTarget(sink, target, time);
  addSoftware(sink, target, items, time);
  for (const item of items) {
    const { check, port, needsLogin } = item;
    if (item.hasPassed) addPassedCheck(sink, { ...target, tool: 'nessus', check, port }, time);
    if (item.severity === 'info') continue;
    const solution = unwrap(item.solution);
    const account = unwrap(`${item.description} ${item.output}`);
    const finding = {
      ...target,
      tool: 'nessus',
      check,
      title: unwrap(item.name),
      severity: item.severity,
      port,
      protocol: item.protocol,
      cves: item.cves.flatMap((id) => readCveId(id) ?? []),
      cwes: item.cwes,
      cvss: item.cvss,
      inferred:
        check === item.plugin &&
        (item.flaggedPotential || RESTS_ON_VERSION.some((words) => words.test(account))),
      needsLogin,
      cpe: item.cpes[0] ?? null,
      solution: solution === 'n/a' ? null : shorten(solution),
      output: shorten(item.output.replace(/^[ \t]+/gm, '')),
    };
    addScannerFinding(sink, finding, time);
  }
}
