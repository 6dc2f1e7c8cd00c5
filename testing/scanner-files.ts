// Scanners' reports on one host, each of a numbered day in May 2024.

export const HOST = 'a.example.com';
const ADDRESS = '192.0.2.1';
export const timeOn = (day) => new Date(Date.UTC(2024, 4, day, 10)).toISOString();

export function nessusItem(plugin, { port = 443, severity = 3, inner = '' } = {}) {
  return `<ReportItem port="${port}" svc_name="www" protocol="tcp" severity="${severity}"
    pluginID="${plugin}" pluginName="Plugin ${plugin}">${inner}</ReportItem>`;
}

export function nessusScan(day, items, options = {}) {
  const { policy = 'Weekly', plugins, range = 'default', login = 'no', open = [443] } = options;
  const list =
    plugins && `<preference><name>plugin_set</name><value>${plugins}</value></preference>`;
  const inner = `<plugin_output>Port range : ${range}\nCredentialed checks : ${login}</plugin_output>`;
  const ports = open.map((port) => nessusItem(11219, { port, severity: 0 }));
  return `<NessusClientData_v2><Policy><policyName>${policy}</policyName>${list ?? ''}</Policy>
    <Report><ReportHost name="${HOST}"><HostProperties><tag name="host-ip">${ADDRESS}</tag>
    <tag name="HOST_END_TIMESTAMP">${Date.parse(timeOn(day)) / 1000}</tag></HostProperties>
    ${nessusItem(19506, { port: 0, severity: 0, inner })}${[...ports, ...items].join('')}
    </ReportHost></Report></NessusClientData_v2>`;
}

export function greenboneReport(day, results, passed = []) {
  const found = results.map(
    ({ oid, cve = '' }) => `<result><host>${ADDRESS}<hostname>${HOST}</hostname></host>
      <port>443/tcp</port><nvt oid="${oid}"><name>Test ${oid}</name>
      <refs><ref type="cve" id="${cve}"/></refs></nvt><threat>High</threat><severity>7.5</severity>
      <qod><value>99</value></qod></result>`,
  );
  const details = passed.map(
    (oid) => `<detail><name>EXIT_CODE</name><value>EXIT_NOTVULN</value>
      <source><type>nvt</type><name>${oid}</name></source></detail>`,
  );
  return `<report><report><scan_start>${timeOn(day)}</scan_start><results>${found.join('')}</results>
    <host><ip>${ADDRESS}</ip>${details.join('')}</host></report></report>`;
}

export function greenboneCsv(day, oids) {
  const rows = oids.map(
    (oid) => `${ADDRESS},${HOST},443,tcp,7.5,High,Test ${oid},${oid},${timeOn(day)}`,
  );
  return ['IP,Hostname,Port,Port Protocol,CVSS,Severity,NVT Name,NVT OID,Timestamp', ...rows].join(
    '\n',
  );
}

export function qualysReport(day, status) {
  const fixed = status === 'Fixed' ? `<LAST_FIXED>${timeOn(day)}</LAST_FIXED>` : '';
  return `<ASSET_DATA_REPORT><HOST_LIST><HOST><IP>${ADDRESS}</IP><DNS>${HOST}</DNS><VULN_INFO_LIST>
    <VULN_INFO><QID>11</QID><TYPE>Vuln</TYPE><PORT>443</PORT><FIRST_FOUND>${timeOn(1)}</FIRST_FOUND>
    <LAST_FOUND>${timeOn(fixed ? 1 : day)}</LAST_FOUND><VULN_STATUS>${status}</VULN_STATUS>${fixed}
    </VULN_INFO></VULN_INFO_LIST></HOST></HOST_LIST><GLOSSARY><VULN_DETAILS><QID>11</QID>
    <TITLE>Open console</TITLE><SEVERITY>4</SEVERITY></VULN_DETAILS></GLOSSARY></ASSET_DATA_REPORT>`;
}

export function qualysCsv(day, status) {
  const date = (each) => `05/0${each}/2024 10:00:00`;
  const dates = status === 'Fixed' ? [date(1), date(1), date(day)] : [date(1), date(day), ''];
  return `IP,DNS,QID,Title,Vuln Status,Type,Severity,Port,First Detected,Last Detected,Date Last Fixed
${ADDRESS},${HOST},11,Open console,${status},Vuln,4,443,${dates}`;
}

export function testsslCsv(severities) {
  const rows = Object.entries(severities).map(
    ([id, severity]) => `${id},${HOST}/${ADDRESS},443,${severity},offered,,`,
  );
  return ['id,fqdn/ip,port,severity,finding,cve,cwe', ...rows].join('\n');
}
