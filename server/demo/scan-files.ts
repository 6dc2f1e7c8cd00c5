import { toDay, toIsoTime } from '#contract/time.ts';
import { readBlock } from '#contract/values/addresses.ts';
import type { DemoFile } from './demo-file.ts';
import { addressOn, type Listener, listenersOn, TECHNOLOGIES } from './software.ts';
import { campaign, company, daysAgo, type Organisation, suppliers } from './story.ts';

const OWN_SCAN_DAYS = [115, 87, 59, 31, 10, 1];
const SUPPLIER_SCAN_DAYS = [33, 3];
const SCANNED_PORTS = '1-1024,3306,3389,5432,6379,8080,8443';

function portXml({ port, name, product, version = '', cpe, details = '' }: Listener): string {
  const tunnel = port === 443 ? ' tunnel="ssl"' : '';
  const cpeVersion = version && `:${version.split(' ')[0]}`;
  const banner = `SSH-2.0-OpenSSH_${version}`;
  return `<port protocol="tcp" portid="${port}"><state state="open"/>
<service name="${name}" product="${product}" version="${version}" extrainfo="${details}"${tunnel} method="probed">
<cpe>cpe:/a:${cpe}${cpeVersion}</cpe></service>
${name === 'ssh' ? `<script id="banner" output="${banner}"/>` : ''}</port>`;
}

function nmapFile(today: number, { domain, hosts }: Organisation, day: number): DemoFile {
  const start = daysAgo(today, day, 2) / 1000;
  const scanned = hosts.flatMap((host) => {
    const address = addressOn(host, day);
    const ports = listenersOn(host.name, day).map(portXml);
    if (!address || ports.length === 0) return [];
    return `<host endtime="${start + 300}"><status state="up"/><address addr="${address}" addrtype="ipv4"/>
<hostnames><hostname name="${host.name}" type="user"/></hostnames><ports>${ports.join('\n')}</ports></host>`;
  });
  const content = `<?xml version="1.0" encoding="UTF-8"?>
<nmaprun scanner="nmap" args="nmap -sV -p ${SCANNED_PORTS} -iL ${domain}.txt -oX -" start="${start}">
<scaninfo type="syn" protocol="tcp" services="${SCANNED_PORTS}"/>
${scanned.join('\n')}
<runstats><finished time="${start + 300}" exit="success"/></runstats></nmaprun>
`;
  return { name: `nmap-${domain}-${toDay(start * 1000)}.xml`, content };
}

const OWN_PAGE = `<script src="https://cdn.${company.domain}/site.js"></script>
<script>ga('create', '${company.tracker}');</script>
<iframe src="https://support.beacon-helpdesk.example/widget"></iframe>`;

function httpxLines(today: number, organisation: Organisation, day: number): string[] {
  return organisation.hosts.flatMap((host) => {
    const web = listenersOn(host.name, day).find(({ name }) => name === 'http');
    const address = addressOn(host, day);
    if (!web || !address) return [];
    const isOwnSite = organisation === company && /website|job site|portal/.test(host.role);
    return JSON.stringify({
      timestamp: toIsoTime(daysAgo(today, day, 3)),
      url: `${web.port === 443 ? 'https' : 'http'}://${host.name}`,
      input: host.name,
      host_ip: address,
      title: organisation.name,
      tech: [`${web.product}:${web.version ?? ''}`, ...(TECHNOLOGIES[host.name] ?? [])],
      header: isOwnSite ? { set_cookie: `lf_visit=1; Domain=${host.name}` } : {},
      body: isOwnSite ? OWN_PAGE : '',
      failed: false,
    });
  });
}

function asTable(): DemoFile {
  const networks = [
    { ...company, country: 'NL' },
    { ...company, block: company.ipv6Block, country: 'NL' },
    ...suppliers.map((supplier) => ({ ...supplier, country: 'DE' })),
    ...campaign.servers.map((server) => ({ ...server, name: server.network, country: 'AQ' })),
  ];
  const lines = networks.map(({ block, asn, country, name }) => {
    const { first, last } = readBlock(block) ?? {};
    return `${[first, last, asn, country, name].join('\t')}\n`;
  });
  return { name: 'ip2asn.tsv', content: lines.join('') };
}

/** Scans of the company and its suppliers, and the networks that they and the campaign are in. */
export function scanFiles(today: number): DemoFile[] {
  const scans = [
    ...OWN_SCAN_DAYS.map((day) => ({ organisation: company, day })),
    ...suppliers.flatMap((organisation) =>
      SUPPLIER_SCAN_DAYS.map((day) => ({ organisation, day })),
    ),
  ];
  const probes = scans.flatMap(({ organisation, day }) => httpxLines(today, organisation, day));
  return [
    asTable(),
    ...scans.map(({ organisation, day }) => nmapFile(today, organisation, day)),
    { name: 'httpx.jsonl', content: `${probes.join('\n')}\n` },
  ];
}
