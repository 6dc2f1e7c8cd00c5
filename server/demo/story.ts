import { DAY_MS, dayNumber, HOUR_MS } from '#contract/time.ts';

// The facts that every demo file is written from. All of it is invented, under reserved names,
// addresses and AS numbers. Periods are in days before today.

/** The time at `hour` UTC, `days` before today. Negative days lie ahead. */
export function daysAgo(today: number, days: number, hour = 0): number {
  return (dayNumber(today) - days) * DAY_MS + Math.round(hour * HOUR_MS);
}

/** A name pointed to an address from `from` days ago until `to` days ago; 0 means that it still does. */
export interface Stay {
  address: string;
  from: number;
  to: number;
}

export interface StoryHost {
  name: string;
  role: string;
  /** Oldest first. Stays that overlap are served side by side. */
  stays: Stay[];
  /** The name is a CNAME for this one, which holds the addresses. */
  alias?: string;
}

export interface Organisation {
  name: string;
  domain: string;
  block: string;
  asn: number;
  hosts: StoryHost[];
}

export interface CampaignHost extends StoryHost {
  /** The registrable domain, and how many days ago it was registered. */
  domain: string;
  registered: number;
}

const LONG_AGO = 900;

const stay = (address: string, from = LONG_AGO, to = 0): Stay => ({ address, from, to });
const host = (name: string, role: string, ...stays: Stay[]): StoryHost => ({ name, role, stays });

export const company = {
  name: 'Larkspur Freight',
  domain: 'larkspur.example',
  otherDomains: ['larkspur-freight.example', 'larkspur-careers.example'],
  block: '192.0.2.0/25',
  ipv6Block: '2001:db8:10::/48',
  asn: 64_496,
  registrar: 'Example Registrar',
  email: 'hostmaster@larkspur.example',
  nameServers: ['ns1.larkspur.example', 'ns2.larkspur.example'],
  tracker: 'UA-64496001-1',
  hosts: [
    host(
      'larkspur.example',
      'website',
      stay('192.0.2.80', LONG_AGO, 121),
      stay('192.0.2.10', 120),
      stay('2001:db8:10::10', 120),
    ),
    host(
      'www.larkspur.example',
      'website',
      stay('192.0.2.80', LONG_AGO, 121),
      stay('192.0.2.10', 120),
      stay('2001:db8:10::10', 120),
    ),
    host('portal.larkspur.example', 'customer portal', stay('192.0.2.20')),
    host('sso.larkspur.example', 'sign-in', stay('192.0.2.21', 400)),
    host('api.larkspur.example', 'API', stay('192.0.2.22', 300), stay('2001:db8:10::22', 90)),
    host('mail.larkspur.example', 'mail', stay('192.0.2.25')),
    host('vpn.larkspur.example', 'VPN', stay('192.0.2.30')),
    host('files.larkspur.example', 'file transfer', stay('192.0.2.40', 640)),
    host('ns1.larkspur.example', 'name server', stay('192.0.2.53')),
    host('ns2.larkspur.example', 'name server', stay('192.0.2.54')),
    host('legacy.larkspur.example', 'forgotten old website', stay('192.0.2.80')),
    host('staging.larkspur.example', 'test site, exposed lately', stay('192.0.2.90', 12)),
    host('larkspur-freight.example', 'redirect', stay('192.0.2.10', 120)),
    host('larkspur-careers.example', 'job site', stay('192.0.2.60', 210)),
    {
      ...host(
        'cdn.larkspur.example',
        'static files',
        stay('198.51.100.20', LONG_AGO, 75),
        stay('198.51.100.21', 74),
      ),
      alias: 'larkspur.edge.nimbus-hosting.example',
    },
  ],
  /** Known only to the office resolver. */
  internalHosts: [
    host('intranet.larkspur.example', 'intranet', stay('10.20.0.15')),
    host('wiki.larkspur.example', 'wiki', stay('10.20.0.16')),
  ],
};

interface Device extends Stay {
  mac: string;
  hostName: string;
  owner?: string;
  label?: string;
}

const LEASED_SINCE = 201;

/** Its hardware address is from the block for documentation (RFC 7042). */
function device(
  number: number,
  hostName: string,
  address: string,
  more: Partial<Device> = {},
): Device {
  return { ...stay(address, LEASED_SINCE), mac: `00:00:5e:00:53:${number}`, hostName, ...more };
}

const devices = [
  device(11, 'reception-pc', '10.20.1.11', { owner: 'Front desk' }),
  device(14, 'sales-lt-04', '10.20.1.14', { owner: 'Sales' }),
  device(23, 'hr-lt-02', '10.20.1.23', { owner: 'Personnel' }),
  device(31, 'accounts-pc-01', '10.20.2.31', { owner: 'Accounts' }),
  device(37, 'accounts-lt-07', '10.20.2.37', { owner: 'Accounts' }),
  device(42, 'payroll-pc', '10.20.3.42', { owner: 'Payroll' }),
  device(48, 'fs-01', '10.20.3.48', { owner: 'IT', label: 'File server' }),
  device(56, 'loaner-lt-01', '10.20.4.57', { to: 40 }),
  device(57, 'dispatch-lt-03', '10.20.4.57', { from: 40, owner: 'Dispatch' }),
];

export const office = {
  resolver: '10.20.0.53',
  devices,
  machines: [...new Set(devices.map(({ address }) => address))],
};

export const suppliers: Organisation[] = [
  {
    name: 'Nimbus Hosting',
    domain: 'nimbus-hosting.example',
    block: '198.51.100.0/27',
    asn: 64_497,
    hosts: [
      host('nimbus-hosting.example', 'website', stay('198.51.100.10')),
      host('console.nimbus-hosting.example', 'customer console', stay('198.51.100.11')),
    ],
  },
  {
    name: 'Tally Payroll',
    domain: 'tally-payroll.example',
    block: '198.51.100.32/27',
    asn: 64_498,
    hosts: [
      host('tally-payroll.example', 'website', stay('198.51.100.40')),
      host(
        'app.tally-payroll.example',
        'payroll',
        stay('198.51.100.41', LONG_AGO, 46),
        stay('198.51.100.44', 45),
      ),
      host('sftp.tally-payroll.example', 'file transfer', stay('198.51.100.42')),
    ],
  },
  {
    name: 'Quayside Customs',
    domain: 'quayside-customs.example',
    block: '198.51.100.64/27',
    asn: 64_499,
    hosts: [
      host('quayside-customs.example', 'website, badly out of date', stay('198.51.100.70')),
      host('edi.quayside-customs.example', 'declarations', stay('198.51.100.71')),
      host('mail.quayside-customs.example', 'mail', stay('198.51.100.72')),
    ],
  },
  {
    name: 'Beacon Helpdesk',
    domain: 'beacon-helpdesk.example',
    block: '198.51.100.96/27',
    asn: 64_500,
    hosts: [
      host('beacon-helpdesk.example', 'website', stay('198.51.100.100')),
      host('support.beacon-helpdesk.example', 'tickets', stay('198.51.100.101')),
    ],
  },
];

const [FIRST_SERVER, SECOND_SERVER, THIRD_SERVER] = [
  '203.0.113.17',
  '203.0.113.66',
  '203.0.113.142',
];
const COMMAND_SERVER = '203.0.113.150';
const SINKHOLE = '198.51.100.250';
const BLOCKED = '0.0.0.0';

function lure(name: string, registered: number, role: string, ...stays: Stay[]): CampaignHost {
  return { ...host(name, role, ...stays), domain: name.split('.').slice(-2).join('.'), registered };
}

/** A phishing campaign against the company and its payroll supplier, which has moved twice. */
export const campaign = {
  name: 'Paper Heron',
  actor: 'Grey Heron',
  malware: 'Reedpipe',
  servers: [
    {
      ...stay(FIRST_SERVER, 178, 112),
      block: '203.0.113.0/26',
      asn: 64_510,
      network: 'Cutprice VPS',
    },
    {
      ...stay(SECOND_SERVER, 111, 39),
      block: '203.0.113.64/26',
      asn: 64_510,
      network: 'Cutprice VPS',
    },
    {
      ...stay(THIRD_SERVER, 38),
      block: '203.0.113.128/26',
      asn: 64_511,
      network: 'Offshore Racks',
    },
  ],
  commandServer: COMMAND_SERVER,
  sinkhole: SINKHOLE,
  /** What ties the hosts together. All three servers show the one certificate. */
  certificateNames: [
    'larkspur-login.example',
    'sso.larkspur-login.example',
    'larkspur-invoices.test',
  ],
  registrant: { organisation: 'Heron Digital Services', email: 'domains@heron-post.test' },
  registrar: 'Quickname Registrar',
  nameServers: ['ns1.heron-dns.test', 'ns2.heron-dns.test'],
  tracker: 'UA-64511077-1',
  hosts: [
    lure(
      'larkspur-login.example',
      181,
      'copy of the sign-in page',
      stay(FIRST_SERVER, 178, 112),
      stay(SECOND_SERVER, 111, 39),
      stay(THIRD_SERVER, 38),
    ),
    lure(
      'sso.larkspur-login.example',
      181,
      'copy of the sign-in page',
      stay(FIRST_SERVER, 170, 112),
      stay(SECOND_SERVER, 111, 39),
      stay(THIRD_SERVER, 38),
    ),
    lure(
      'larkspur-invoices.test',
      160,
      'invoice lure, since sinkholed',
      stay(FIRST_SERVER, 156, 112),
      stay(SECOND_SERVER, 111, 71),
      stay(SINKHOLE, 70),
    ),
    lure(
      'tally-payroll-secure.example',
      101,
      'payroll lure, blocked by the office resolver',
      stay(SECOND_SERVER, 98, 53),
      stay(BLOCKED, 52),
    ),
    lure('xn--lrkspur-5wa.example', 33, 'look-alike: lärkspur.example', stay(THIRD_SERVER, 30)),
    lure('sync.heron-updates.test', 29, 'command server', stay(COMMAND_SERVER, 24)),
    lure('larkspur-benefits.example', 6, 'newest lure, in no report yet', stay(THIRD_SERVER, 4)),
  ],
  /** A fallback command server that was never registered. */
  deadName: 'backup.heron-relay.test',
  /** Who opened which lure, and how many days ago. */
  clicks: [
    { machine: '10.20.1.14', name: 'larkspur-login.example', days: [171, 170, 104, 103, 26, 25] },
    { machine: '10.20.1.14', name: 'sso.larkspur-login.example', days: [170, 103, 25] },
    { machine: '10.20.2.31', name: 'larkspur-invoices.test', days: [149, 148, 90, 61, 18] },
    { machine: '10.20.3.42', name: 'tally-payroll-secure.example', days: [84, 83, 55, 47, 20] },
    { machine: '10.20.2.37', name: 'xn--lrkspur-5wa.example', days: [23, 22] },
    { machine: '10.20.4.57', name: 'larkspur-login.example', days: [139, 68, 9, 2] },
    { machine: '10.20.1.23', name: 'larkspur-benefits.example', days: [2, 1] },
  ],
  /** Has called the command server every few hours since it opened the look-alike. */
  infected: { machine: '10.20.2.37', name: 'sync.heron-updates.test', since: 22 },
};

/** From the look-alike to one laptop, from there to two more machines, and out with the files. */
export const intrusion = {
  lure: { name: 'xn--lrkspur-5wa.example', address: THIRD_SERVER },
  download: { name: 'files.example', address: '198.51.100.140', path: '/s/payslip-viewer' },
  loader: {
    sha256: '5e1f0c7ad2b94e6381a7c40f9d3b62e8f15a09c4d7e3b8261f4a9c05d8e7b312',
    bytes: 412_672,
  },
  ja3: '7c1e94b0a35d48f2b6e09a17d4c3f865',
  /** No report lists these two. What the victims share, and New here, lead to them. */
  stagingHost: { name: 'cfg.reedbed-cdn.test', address: '198.51.100.141' },
  exfiltration: {
    name: 'up.marsh-storage.test',
    address: '198.51.100.142',
    machine: '10.20.3.48',
    days: 2,
    bytes: 1_840_000_000,
  },
  victims: [
    { machine: campaign.infected.machine, days: campaign.infected.since, hour: 9.237 },
    { machine: '10.20.3.42', days: 5, hour: 14.61 },
    { machine: '10.20.3.48', days: 4, hour: 3.152 },
  ],
};

/** Harmless sites that somebody used for the first time this week. */
export const newcomers = [
  { name: 'www.pallet-exchange.example', address: '198.51.100.130', days: 6, machines: 4 },
  { name: 'book.harbour-hotel.example', address: '198.51.100.131', days: 3, machines: 1 },
  { name: 'tickets.freight-expo.example', address: '198.51.100.132', days: 1, machines: 2 },
];
