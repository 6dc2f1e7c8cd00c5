import { describe, expect, test } from 'vitest';
import { nucleiResult } from '#testing/cve-files.ts';
import { readContent } from '#testing/read-file.ts';
import { greenboneReport, qualysCsv } from '#testing/scanner-files.ts';

const bodies = ({ documents }, kind, key) =>
  documents.filter((each) => each.kind === kind && each.key === key).map(({ body }) => body);

describe('nuclei', () => {
  const proved = nucleiResult('a.example', 'CVE-2024-1001', {}, { ip: '192.0.2.1' });
  const fromBanner = nucleiResult(
    'a.example',
    'old-ssh',
    { classification: { 'cve-id': ['cve-2024-1002'] } },
    { type: 'tcp', 'matched-at': 'a.example:22', 'extracted-results': ['SSH-2.0-OpenSSH_7.4'] },
  );

  test('lines and an array give the same findings', async () => {
    const lines = await readContent(
      [proved, fromBanner].map((each) => JSON.stringify(each)).join('\n'),
    );
    expect(await readContent(JSON.stringify([proved, fromBanner]))).toEqual(lines);
    expect(bodies(lines, 'scanner-finding', 'a.example')).toMatchObject([
      { cves: ['CVE-2024-1001'], port: 443, address: '192.0.2.1', inferred: false },
      { cves: ['CVE-2024-1002'], port: 22, address: null, inferred: true },
    ]);
    expect(lines.documents[0].time).toBe(Date.UTC(2024, 4, 1, 10, 0, 0, 123));
  });

  test('a banner above the lines is rejected alone', async () => {
    const lines = [proved, fromBanner].map((each) => JSON.stringify(each));
    const result = await readContent(['nuclei v3.3.0', ...lines].join('\n'));
    expect(result.rejections).toMatchObject([{ position: 'line 1' }]);
    expect(bodies(result, 'scanner-finding', 'a.example')).toHaveLength(2);
  });

  test('a template that did not match is no finding, and a bad host is named', async () => {
    const results = [
      { ...proved, 'matcher-status': false },
      { ...fromBanner, host: 'no host' },
    ];
    const result = await readContent(JSON.stringify(results));
    expect(result.documents.map(({ kind }) => kind)).toEqual(['passed-check', 'scanner-visit']);
    expect(result.rejections[0].reason).toBe('"no host" is not a host');
  });
});

describe('Nessus', () => {
  const host = `<ReportHost name="a.example"><HostProperties>
    <tag name="host-ip">192.0.2.1</tag><tag name="HOST_END">Wed May  1 10:00:00 2024</tag>
    </HostProperties>
    <ReportItem port="80" svc_name="www" protocol="tcp" severity="3" pluginID="1" pluginName="Old nginx">
      <cpe>cpe:/a:nginx:nginx</cpe><cve>CVE-2024-1001</cve><cvss3_base_score>7.7</cvss3_base_score>
      <description>According to its
        banner, it is old.</description><plugin_output>Installed version : 1.19.0</plugin_output>
    </ReportItem>
    <ReportItem port="80" svc_name="www" protocol="tcp" severity="2" pluginID="2" pluginName="Listing"/>
    <ReportItem port="0" svc_name="general" protocol="tcp" severity="0" pluginID="45590">
      <plugin_output>cpe:/o:linux:linux_kernel -&gt; Linux
        cpe:/a:igor_sysoev:nginx:1.19.0</plugin_output>
    </ReportItem></ReportHost>`;

  test('gives findings and software, and keeps the whole hosts of a cut file', async () => {
    const result = await readContent(`<NessusClientData_v2><Report>${host}${host.slice(0, 200)}`);
    expect(bodies(result, 'scanner-finding', 'a.example')).toMatchObject([
      { check: '1', severity: 'high', cves: ['CVE-2024-1001'], cvss: 7.7, inferred: true },
      { check: '2', severity: 'medium', cves: [], inferred: false },
    ]);
    expect(bodies(result, 'service', '192.0.2.1')).toMatchObject([
      { port: 80, name: 'http', products: [{ label: 'nginx', version: '1.19.0' }] },
      { port: null, products: [{ category: 'Operating System' }] },
    ]);
    expect(result.documents[0].time).toBe(Date.UTC(2024, 4, 1, 10));
    expect(result.warnings).toHaveLength(2);
  });

  test('keeps the targets and ports of the scan', async () => {
    const { documents } = await readContent(`<NessusClientData_v2><Policy>
      <preference><name>TARGET</name><value>a.example, 192.0.2.0/28</value></preference>
      <preference><name>port_range</name><value>1-1024,8443</value></preference>
      </Policy><Report>${host}</Report></NessusClientData_v2>`);
    expect(documents.find(({ kind }) => kind === 'scan').body).toMatchObject({
      targets: ['a.example', '192.0.2.0/28'],
      ports: { tcp: '1-1024,8443' },
      hitsOnly: true,
    });
  });

  test("a CSV export names failed audit checks, and keeps Tenable.sc's dates", async () => {
    const result =
      await readContent(`Plugin,Plugin Name,Severity,IP Address,Description,First Discovered,Last Observed
21157,Unix Compliance Checks,FAILED,192.0.2.1,"""No root login"" : [FAILED]",,"Mar 4, 2024 10:00:00 EST"
21157,Unix Compliance Checks,PASSED,192.0.2.1,"""Audit log"" : [PASSED]",,"Mar 4, 2024 10:00:00 EST"
7,Old TLS,Medium,192.0.2.1,,"Jan 2, 2024 08:00:00 UTC","Mar 4, 2024 15:00:00 UTC"
8,Old SSH,Medium,192.0.2.1,,,03/04/2024`);
    const findings = result.documents.filter(({ kind }) => kind === 'scanner-finding');
    expect(findings.map(({ body, time }) => [body.title, time])).toEqual([
      ['No root login', Date.UTC(2024, 2, 4, 15)],
      ['Old TLS', Date.UTC(2024, 2, 4, 15)],
      ['Old TLS', Date.UTC(2024, 0, 2, 8)],
    ]);
    expect(result.rejections).toMatchObject([{ reason: expect.stringContaining('03/04/2024') }]);
  });

  test('a CSV export’s dates follow the source’s order and zone', async () => {
    const report = `Plugin,Plugin Name,Severity,IP Address,Last Observed
8,Old SSH,Medium,192.0.2.1,03/04/2024 10:00`;
    const { documents } = await readContent(report, {
      dateOrder: 'day-first',
      timeZone: 'Europe/Berlin',
    });
    const finding = documents.find(({ kind }) => kind === 'scanner-finding');
    expect(finding.time).toBe(Date.UTC(2024, 3, 3, 8));
  });

  test('the CSV export takes its time from the scan information', async () => {
    const result = await readContent(`Plugin ID,CVE,CVSS,Risk,Host,Protocol,Port,Name,Plugin Output
1,CVE-2024-1001,6.1,Medium,192.0.2.1,tcp,443.0,Old TLS,"two
lines"
19506,,,None,192.0.2.1,tcp,0,Scan Information,Scan Start Date : 2024/5/1 9:30 CET
2,,,Dire,192.0.2.1,tcp,443,Odd,`);
    expect(result.documents.find(({ kind }) => kind === 'scanner-finding')).toMatchObject({
      time: Date.UTC(2024, 4, 1, 9, 30),
      body: { title: 'Old TLS', port: 443, cvss: 6.1, output: 'two\nlines' },
    });
    expect(result.rejections).toMatchObject([{ reason: expect.stringContaining('"Dire"') }]);
  });
});

describe('Qualys CSV', () => {
  const findingTimes = ({ documents }) =>
    documents
      .filter(({ kind, key }) => kind === 'scanner-finding' && key === '192.0.2.1')
      .map(({ time }) => time);

  test('a scan is dated by its preamble, however long that is', async () => {
    const result = await readContent(`"Scan Results","05/09/2024 at 08:00:00 (GMT+0200)"
"Launch Date","Active Hosts","Total Hosts"
"05/01/2024 at 12:00:00 (GMT+0200)","1","3"

"IP","Total Vulnerabilities","Security Risk"
${'"192.0.2.9","1","2.0"\n'.repeat(80)}
"IP","DNS","OS","IP Status","QID","Title","Type","Severity","Port","Protocol","CVE ID","CVSS3 Base"
"192.0.2.1","a.example","Linux 5.x",,"11","Old SSH","Practice","4","22","tcp","CVE-2024-1001, CVE-2024-1002","8.1 (AV:N)"
"192.0.2.1","No registered hostname",,,"12","Traceroute","Ig","1",,,,
"192.0.2.1",,,,"13","Odd","Vuln","9",,,,
"192.0.2.2-192.0.2.3",,,"hosts not scanned, host not alive"`);
    expect(bodies(result, 'scanner-finding', '192.0.2.1')).toMatchObject([
      {
        hostname: 'a.example',
        severity: 'high',
        port: 22,
        cves: ['CVE-2024-1001', 'CVE-2024-1002'],
        cvss: 8.1,
        inferred: true,
      },
    ]);
    expect(findingTimes(result)).toEqual([Date.UTC(2024, 4, 1, 10)]);
    expect(bodies(result, 'host-system', '192.0.2.1')).toMatchObject([{ families: ['linux'] }]);
    expect(result.rejections).toMatchObject([{ reason: 'Severity is not 1 to 5: "9"' }]);
  });

  test('the month comes first, unless a date in the file cannot be read so', async () => {
    const report = qualysCsv(8, 'Active');
    expect(findingTimes(await readContent(report))[0]).toBe(Date.UTC(2024, 4, 1, 10));
    const dayFirst = await readContent(report.replace('05/08', '25/08'));
    expect(findingTimes(dayFirst)[0]).toBe(Date.UTC(2024, 0, 5, 10));
  });

  test('the source’s settings say what the file does not, and a guess is told', async () => {
    const report = qualysCsv(8, 'Active');
    expect((await readContent(report)).warnings).toEqual([expect.stringContaining('month-first')]);
    const set = await readContent(report, { dateOrder: 'day-first', timeZone: 'Europe/Berlin' });
    expect(findingTimes(set)[0]).toBe(Date.UTC(2024, 0, 5, 9));
    expect(set.warnings).toEqual([]);
  });
});

describe('Greenbone', () => {
  const report = greenboneReport(1, [{ oid: '1.3' }], ['1.3', '1.4']);

  test('a test that failed on one port has not passed, and a stopped scan says so', async () => {
    const status = '<scan_run_status>Stopped</scan_run_status>';
    const { documents, warnings } = await readContent(report.replace('<results>', `${status}$&`));
    expect(documents.filter(({ kind }) => kind === 'passed-check')).toMatchObject([
      { key: 'greenbone 192.0.2.1 1.4' },
    ]);
    expect(warnings).toEqual([expect.stringContaining('"Stopped"')]);
  });

  test("the CVE scanner's result has its CVE, its port and the host's system", async () => {
    const system =
      '<detail><name>best_os_cpe</name><value>cpe:/o:debian:debian_linux</value></detail>';
    const result = await readContent(
      greenboneReport(1, [{ oid: 'CVE-2024-1001' }])
        .replace(
          '<port>443/tcp</port>',
          '<description>The product was found at: 80/tcp.</description>',
        )
        .replace('</ip>', `$&${system}`),
    );
    expect(bodies(result, 'scanner-finding', '192.0.2.1')).toMatchObject([
      { cves: ['CVE-2024-1001'], port: 80 },
    ]);
    expect(bodies(result, 'host-system', '192.0.2.1')).toMatchObject([{ families: ['linux'] }]);
  });

  test('a delta report is refused', async () => {
    const delta = report.replace('</result>', '<delta>gone</delta>$&');
    await expect(readContent(delta)).rejects.toThrow('delta report');
  });
});

test("testssl.sh's flat and pretty JSON give the same finding", async () => {
  const row = { id: 'RC4', severity: 'HIGH', cve: 'CVE-2013-2566', finding: 'offered' };
  const flat = [{ id: row.id, ip: 'a.example/192.0.2.1', port: '443', ...row }];
  const server = { targetHost: 'a.example', ip: '192.0.2.1', port: '443', vulnerabilities: [row] };
  const pretty = {
    Invocation: 'testssl.sh a.example',
    startTime: '1714557600',
    scanResult: [server],
  };
  const [fromFlat, fromPretty] = await Promise.all(
    [flat, pretty].map((each) => readContent(JSON.stringify(each, null, 2))),
  );
  const expected = [{ check: 'RC4', port: 443, address: '192.0.2.1', cves: ['CVE-2013-2566'] }];
  expect(bodies(fromFlat, 'scanner-finding', 'a.example')).toMatchObject(expected);
  expect(bodies(fromPretty, 'scanner-finding', 'a.example')).toMatchObject(expected);
  expect(fromPretty.documents[0].time).toBe(Date.UTC(2024, 4, 1, 10));
});
