// What each provider says of a name that pointed to an address, in the form that it really has.

const DAY_MS = 86_400_000;
const daysAgo = (days) => new Date(Math.floor(Date.now() / DAY_MS - days) * DAY_MS);
const zoneless = (date) => date.toISOString().slice(0, 19);
const seconds = (date) => date.getTime() / 1000;
export const [FIRST, LAST] = [daysAgo(40), daysAgo(1)];

export const mnemonicRecord = (query, answer) => ({
  query,
  answer,
  rrtype: 'a',
  flags: ['partialResult'],
  firstSeenTimestamp: 0,
  lastSeenTimestamp: 0,
  createdTimestamp: FIRST.getTime(),
  lastUpdatedTimestamp: LAST.getTime(),
  times: 12,
  tlp: 'white',
});

/** CIRCL has the answer in `rrname`, and the name that owns it in `rdata`. */
export const circlRecord = (rrname, rdata, rrtype = 'A') =>
  JSON.stringify({
    rrname,
    rdata,
    rrtype,
    time_first: seconds(FIRST),
    time_last: seconds(LAST),
    count: 12,
  });

export const otxRecord = (hostname, address) => ({
  hostname,
  address,
  record_type: 'A',
  first: zoneless(FIRST),
  last: zoneless(LAST),
});

export const virusTotalRecord = (name, address) => ({
  type: 'resolution',
  attributes: { host_name: name, ip_address: address, date: seconds(LAST) },
});

export const urlscanRecord = (name, ip) => ({
  task: { time: LAST.toISOString(), url: 'https://short.test/x' },
  page: { url: `https://${name}/`, domain: name, ip, server: 'nginx/1.18.0' },
  sort: [LAST.getTime(), name],
});

export const peerRecord = (value, resolve) => ({
  value,
  resolve,
  recordType: 'A',
  firstSeen: zoneless(FIRST).replace('T', ' '),
  lastSeen: zoneless(LAST).replace('T', ' '),
});

export const crtShRecord = (...names) => ({
  id: 1,
  issuer_name: 'C=US, O=Example Trust, CN=Example CA',
  common_name: names[0],
  name_value: names.join('\n'),
  serial_number: Buffer.from(names[0]).toString('hex').slice(0, 32),
  not_before: zoneless(FIRST),
  not_after: zoneless(daysAgo(-50)),
  result_count: names.length,
});

export const certSpotterRecord = (id, name) => ({
  id,
  cert_sha256: id.padStart(64, 'a'),
  dns_names: [name],
  issuer: { name: 'CN=Example CA' },
  not_before: FIRST.toISOString(),
  not_after: daysAgo(-50).toISOString(),
});

export const shodanBanner = (address, port) => ({
  ip_str: address,
  port,
  transport: 'tcp',
  timestamp: zoneless(LAST),
  data: 'SSH-2.0-OpenSSH_7.4',
  _shodan: { module: 'ssh' },
});

export const internetDbHost = (ip, ...ports) => ({
  ip,
  ports,
  cpes: ['cpe:/a:apache:http_server:2.4.49'],
  hostnames: [],
  tags: [],
  vulns: [],
});

export const rdapDomain = (name, registrar, links = []) => ({
  objectClassName: 'domain',
  ldhName: name,
  status: ['active'],
  links,
  events: [{ eventAction: 'registration', eventDate: '2015-03-01T00:00:00Z' }],
  nameservers: [{ ldhName: `ns1.${name}` }],
  entities: [{ roles: ['registrar'], vcardArray: ['vcard', [['fn', {}, 'text', registrar]]] }],
});
