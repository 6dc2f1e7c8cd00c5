import { stixObject, bundle, relationship, uuid } from '#server/importers/intel/intel.fixture.ts';
import { cve5Record, supportDates } from '#testing/cve-files.ts';
import { pdf, workbook } from '#testing/office-files.ts';
import {
  greenboneCsv,
  greenboneReport,
  qualysCsv,
  qualysReport,
  testsslCsv,
} from '#testing/scanner-files.ts';

const json = JSON.stringify;
const SHA256 = 'ef'.repeat(32);
const SEEN = '2024-02-04 23:30:00';

const group = stixObject('intrusion-set', 1, { name: 'Reed Owl', x_mitre_version: '1.0' });
const tool = stixObject('malware', 2, { name: 'Reedpipe', x_mitre_aliases: ['Pipe'] });
const versions = [{ version: '1.0', lessThan: '1.4', status: 'affected', versionType: 'semver' }];

/** By name, a file of each format and form that the demo has none of. */
export const smallFiles = {
  'passivedns.log': '1700000000.5||10.0.0.5||10.0.0.53||IN||a.example.||A||192.0.2.1||60||5\n',
  'dnsmasq.log': `Feb  4 23:30:00 dnsmasq[7]: query[A] a.example from 10.0.0.5
Feb  4 23:30:00 dnsmasq[7]: reply a.example is <CNAME>
Feb  4 23:30:00 dnsmasq[7]: reply b.example is 192.0.2.1
Feb  4 23:30:01 dnsmasq-dhcp[7]: DHCPACK(eth0) 10.0.0.5 02:00:00:00:00:05 desk\n`,
  'unbound.log': '[1700000000] unbound[7:0] info: 10.0.0.5 a.example. A IN NOERROR 0.0 1 50\n',
  'named.log': `04-Feb-2024 23:30:00.000 client @0x7f 10.0.0.5#4000 (a.example): query: a.example IN A + (10.0.0.53)\n`,
  'windows-dns.log': `2/4/2024 11:30:00 PM 0A10 PACKET  00000000028657F0 UDP Snd 10.0.0.5  0001 R Q [8081   DR  NOERROR] A  (1)a(7)example(0)
    ANSWER SECTION:\n    Name "[C00C](1)a(7)example(0)"\n      TYPE A  (1)\n      DATA 192.0.2.1\n`,
  'querylog.json': json({
    T: SEEN,
    QH: 'a.example',
    IP: '10.0.0.5',
    Answer: 'AACBgAAAAAEAAAAAAWEHZXhhbXBsZQAAAQABAAAAPAAEwAACAQ==',
  }),
  'route53.log': json({
    query_timestamp: SEEN,
    query_name: 'a.example.',
    srcaddr: '10.0.0.5',
    answers: [{ Rdata: '192.0.2.1', Type: 'A' }],
  }),
  'access.log': `1700000000.500 9 10.0.0.5 TCP_MISS/200 204 GET http://a.example/ - HIER_DIRECT/192.0.2.1 -\n`,
  'firewall.csv': `time,src,dst,dport,url\n${SEEN},10.0.0.5,192.0.2.1,80,"a.example/x"\n`,
  'dnsx.jsonl': json({
    host: 'a.example',
    status_code: 'NOERROR',
    timestamp: '2024-02-04T13:00:00+01:00',
    a: ['192.0.2.1'],
    all: ['a.example.\t60\tIN\tMX\t10 mail.example.', 'a.example.\t60\tIN\tTXT\t"v=spf1" " -all"'],
  }),
  'subfinder.jsonl': json({ host: 'a.example.com', input: 'example.com', source: 'crtsh' }),
  'support.json': supportDates('example:server', { '1.4': '2023-05-01', 2: null }),
  'cve.json': cve5Record('CVE-2024-1001', [{ vendor: 'Example', product: 'Server', versions }]),
  'scan.nessus': `<NessusClientData_v2><Report><ReportHost name="a.example"><HostProperties>
<tag name="host-ip">192.0.2.1</tag><tag name="HOST_END">Wed May 1 10:00:00 2024</tag></HostProperties>
<ReportItem port="80" svc_name="www" protocol="tcp" severity="3" pluginID="1" pluginName="Old nginx">
<cpe>cpe:/a:nginx:nginx</cpe><cve>CVE-2024-1001</cve><cvss3_base_score>7.7</cvss3_base_score>
<description>It is old.</description><plugin_output>Installed version : 1.19.0</plugin_output>
</ReportItem></ReportHost></Report></NessusClientData_v2>`,
  'nessus.csv': `Plugin ID,CVE,CVSS,Risk,Host,Protocol,Port,Name,Plugin Output
1,CVE-2024-1001,6.1,Medium,192.0.2.1,tcp,443,Old TLS,"two lines"
19506,,,None,192.0.2.1,tcp,0,Scan Information,Scan Start Date : 2024/5/1 9:30 CET\n`,
  'greenbone.xml': greenboneReport(1, [{ oid: '1.3.6.1', cve: 'CVE-2024-1001' }], ['1.3.6.2']),
  'greenbone.csv': greenboneCsv(1, ['1.3.6.1']),
  'qualys.csv': qualysCsv(8, 'Fixed'),
  'qualys.xml': qualysReport(1, 'Fixed'),
  'testssl.csv': testsslCsv({ BREACH: 'HIGH', RC4: 'OK' }),
  'masscan.txt': '#masscan\nbanner tcp 22 192.0.2.7 1700000000 ssh SSH-2.0-OpenSSH_8.9\\x0d\n',
  'masscan.json': json([
    {
      ip: '192.0.2.7',
      timestamp: '1700000000',
      ports: [{ port: 22, proto: 'tcp', status: 'open' }],
    },
  ]),
  'internetdb.json': json({
    cpes: ['cpe:/a:php:php:7.4.8'],
    hostnames: ['a.example'],
    ip: '192.0.2.6',
    ports: [80],
  }),
  'dnstwist.csv':
    'fuzzer,domain,dns_a,dns_mx\naddition,aa.example,192.0.2.1;192.0.2.2,mx.example\n',
  'new-domains.txt': '# New registrations\na.example\n',
  'tranco.csv': '1,example.com\n2,example.org\n',
  'attack.json': bundle(group, tool, relationship(3, group, 'uses', tool)),
  'manifest.json': json({ [uuid(1)]: { info: 'An event', timestamp: '1707000000' } }),
  'threatfox.json': json({
    data: [
      { ioc: '192.0.2.1:443', ioc_type: 'ip:port', malware_printable: 'Reed', first_seen: SEEN },
    ],
  }),
  'urlhaus.json': json({
    url: 'http://files.example/a.exe',
    url_status: 'online',
    payloads: [{ response_sha256: SHA256 }],
  }),
  'bazaar.csv': `# "first_seen_utc","sha256_hash","signature"\n"${SEEN}", "${SHA256}", "Reed"\n`,
  'certspotter.json': json([
    {
      tbs_sha256: SHA256,
      cert_sha256: SHA256,
      dns_names: ['a.example'],
      not_before: '2024-01-01T00:00:00Z',
    },
  ]),
  'report.txt': 'It called hxxp://bad[.]example/a and 192.0.2[.]9, using CVE-2024-1001.\n',
  'report.html': '<!doctype html><title>A report</title><p>It called <b>bad[.]example</b>.</p>',
  'report.pdf': pdf(['It called bad[.]example']),
  'list.xlsx': workbook({ Sheet: [['Indicator'], ['bad.example']] }),
};
