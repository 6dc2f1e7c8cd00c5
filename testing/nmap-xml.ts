export const SCAN_START = 1_700_000_000;

export function nmapPort(port, { state = 'open', protocol = 'tcp', inner = '' } = {}) {
  return `<port protocol="${protocol}" portid="${port}"><state state="${state}"/>${inner}</port>`;
}

export function nmapHost(address, ports, { name = '', time = SCAN_START + 60, extra = '' } = {}) {
  const names = name ? `<hostname name="${name}" type="user"/>` : '';
  return `<host endtime="${time}"><status state="up"/><address addr="${address}" addrtype="ipv4"/>${extra}
<hostnames>${names}</hostnames><ports>${ports.join('\n')}</ports></host>\n`;
}

/** A scan of TCP ports 1 to 1024. With `cutAfter`, the file stops after that text. */
export function nmapRun(hosts, { start = SCAN_START, cutAfter = undefined } = {}) {
  const end = '<runstats><finished exit="success"/></runstats></nmaprun>\n';
  return `<?xml version="1.0"?>
<!DOCTYPE nmaprun>
<nmaprun scanner="nmap" args="nmap -sV -oX scan.xml 192.0.2.0/24" start="${start}">
<scaninfo type="syn" protocol="tcp" services="1-1024"/>
${hosts.join('')}${cutAfter ?? end}`;
}
