import { cachedFile, scaled } from './harness.ts';

/** Each host brings its address, which makes twice as many assets. */
export const HOSTS = scaled(50_000);
export const CVES = scaled(300_000);
export const DOMAIN = 'bench.example';
export const FIRST_SCAN = Date.UTC(2024, 2, 1) / 1000;

// Each host runs SSH and one of these products, at a version from 1.0 to 1.9. A product has 100
// CVEs: nine are fixed in 1.1 to 1.9, one each, and the others long before.
const PRODUCTS = Math.ceil(CVES / 1500);
const CVES_PER_PRODUCT = 100;
const VERSIONS = 10;

const hostName = (index: number): string => `host-${index}.${DOMAIN}`;
export const cveId = (index: number): string => `CVE-2024-${100_000 + index}`;
const minorOf = (host: number): number => Math.floor(host / PRODUCTS) % VERSIONS;

/** How many CVEs a host has after the first scan. */
export const cvesOf = (host: number): number => VERSIONS - 1 - minorOf(host);

function cveJson(index: number): string {
  const product = Math.floor(index / CVES_PER_PRODUCT);
  const place = index % CVES_PER_PRODUCT;
  const cpeMatch = ['', '_enterprise', '_cloud'].map((edition) => ({
    vulnerable: true,
    criteria: `cpe:2.3:a:maker:product${product}${edition}:*:*:*:*:*:*:*:*`,
    versionEndExcluding: place < VERSIONS - 1 ? `1.${place + 1}` : `0.${place}`,
  }));
  const cve = {
    id: cveId(index),
    published: '2024-01-01T00:00:00.000',
    lastModified: '2024-02-01T00:00:00.000',
    descriptions: [{ lang: 'en', value: `Flaw ${index} lets a remote user do harm. `.repeat(6) }],
    metrics: { cvssMetricV31: [{ type: 'Primary', cvssData: { baseScore: 4 + (index % 7) } }] },
    configurations: [{ nodes: [{ operator: 'OR', cpeMatch }] }],
    references: [{ url: `https://example.com/advisories/${index}` }],
  };
  return JSON.stringify({ cve });
}

export function cveFile(): Promise<string> {
  return cachedFile('nvd.json', function* () {
    yield '{"format": "NVD_CVE", "vulnerabilities": [\n';
    for (let index = 0; index < CVES; index++) yield `${index > 0 ? ',' : ''}${cveJson(index)}\n`;
    yield ']}\n';
  });
}

/** An nmap scan of the first hosts, which all run `version` if that is given. */
export function* scanXml(hosts: number, time: number, version?: string): Iterable<string> {
  yield `<nmaprun scanner="nmap" start="${time}"><scaninfo protocol="tcp" services="1-1024"/>\n`;
  for (let index = 0; index < hosts; index++) {
    const product = `product${index % PRODUCTS}`;
    const running = version ?? `1.${minorOf(index)}`;
    const address = `2001:db8::${(index >> 16).toString(16)}:${(index & 0xffff).toString(16)}`;
    yield `<host endtime="${time}"><status state="up"/><address addr="${address}" addrtype="ipv6"/>
<hostnames><hostname name="${hostName(index)}" type="user"/></hostnames><ports>
<port protocol="tcp" portid="22"><state state="open"/><service name="ssh" method="probed"/></port>
<port protocol="tcp" portid="443"><state state="open"/><service name="http" product="${product}"
 version="${running}" method="probed"><cpe>cpe:/a:maker:${product}:${running}</cpe></service></port>
</ports></host>\n`;
  }
  yield '<runstats><finished exit="success"/></runstats></nmaprun>\n';
}

export function scanFile(): Promise<string> {
  return cachedFile('surface-scan.xml', () => scanXml(HOSTS, FIRST_SCAN));
}
