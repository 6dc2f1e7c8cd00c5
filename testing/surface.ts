import { nmapHost, nmapPort, nmapRun, SCAN_START } from './nmap-xml.ts';

const DAY_SECONDS = 86_400;

/** The same name always gets the same address. */
export function addressOf(host) {
  if (/^[\d.]+$|:/.test(host)) return host;
  const hash = [...host].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65_521, 0);
  return `2001:db8:5::${hash.toString(16)}`;
}

/** `text` is a service's name, such as `mysql`, or `vendor:product:version`. */
function service(text) {
  const [vendor, product, version = ''] = text.split(':');
  if (!product) return `<service name="${text}" method="probed"/>`;
  const cpe = [vendor, product, version.split(' ')[0]].filter(Boolean).join(':');
  return `<service name="http" product="${product}" version="${version}" method="probed"><cpe>cpe:/a:${cpe}</cpe></service>`;
}

/** An nmap scan of ports 1 to 1024 on a numbered day: `{'a.example': {80: 'f5:nginx:1.19.0'}}`. */
export function scanOf(day, hosts, options = {}) {
  const start = SCAN_START + day * DAY_SECONDS;
  const scanned = Object.entries(hosts).map(([host, ports]) => {
    const open = Object.entries(ports).map(([port, text]) =>
      nmapPort(port, { inner: service(text) }),
    );
    const address = addressOf(host);
    const xml = nmapHost(address, open, { name: address === host ? '' : host, time: start });
    return address.includes(':') ? xml.replace('ipv4', 'ipv6') : xml;
  });
  return nmapRun(scanned, { start, ...options });
}
