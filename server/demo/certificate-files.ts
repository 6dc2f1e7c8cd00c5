import { createHash } from 'node:crypto';
import { toIsoTime } from '#contract/time.ts';
import { campaign, company, daysAgo, type StoryHost, suppliers } from './story.ts';

interface DemoCertificate {
  names: string[];
  subject: string;
  issuer: string;
  /** Days ago. */
  from: number;
  until: number;
  keyBits: number;
  signature: string;
}

const FREE_CA = 'CN=Example Free CA R3,O=Example Free Certificates,C=US';
const PAID_CA = 'CN=Example Trust Server CA 2,O=Example Trust Services,C=GB';
const SCAN_INTERVAL_DAYS = 7;
const SCANNED_DAYS = 180;
const FREE_LIFETIME_DAYS = 90;
const RENEWAL_DAYS = 60;

function certificate(
  names: string[],
  from: number,
  until: number,
  more: Partial<DemoCertificate> = {},
): DemoCertificate {
  const usual = { issuer: FREE_CA, keyBits: 2048, signature: 'sha256WithRSAEncryption' };
  return { names, subject: `CN=${names[0]}`, from, until, ...usual, ...more };
}

function selfSigned(subject: string): Partial<DemoCertificate> {
  return { subject, issuer: subject };
}

function paid(name: string): Partial<DemoCertificate> {
  return { subject: `CN=${name},O=${company.name},L=Felixstowe,C=GB`, issuer: PAID_CA };
}

/** A series of short-lived certificates, newest first. */
function renewed(names: string[], firstIssued = SCANNED_DAYS + 20): DemoCertificate[] {
  const series: DemoCertificate[] = [];
  for (let from = firstIssued; from > 0; from -= RENEWAL_DAYS) {
    series.unshift(certificate(names, from, from - FREE_LIFETIME_DAYS));
  }
  return series;
}

const own = (label: string): string => `${label}.${company.domain}`;
const WEAK = { keyBits: 1024, signature: 'sha1WithRSAEncryption' };
const HERON = `O=${campaign.registrant.organisation},OU=Reed Unit,C=SC`;

/** A host presents the first of these that names it and has been issued. */
const CERTIFICATES: DemoCertificate[] = [
  ...renewed([company.domain, own('www'), 'larkspur-freight.example']),
  ...renewed(['larkspur-careers.example']),
  ...renewed([own('api')]),
  certificate([own('portal'), own('sso')], 250, -140, paid(own('portal'))),
  certificate([own('vpn')], 356, -9, paid(own('vpn'))),
  certificate([own('files')], 200, -190, paid(own('files'))),
  certificate([own('legacy')], 1500, 405, { ...paid(own('legacy')), ...WEAK }),
  certificate([own('staging')], 13, -3637, selfSigned(`CN=${own('staging')}`)),
  certificate(['quayside-customs.example', 'edi.quayside-customs.example'], 430, 35, WEAK),
  ...suppliers.flatMap(({ hosts }) => renewed(hosts.map(({ name }) => name))),
  certificate(campaign.certificateNames, 179, -186, selfSigned(`CN=Secure Sign-in,${HERON}`)),
  certificate([campaign.infected.name], 25, -340, selfSigned(`CN=Update Service,${HERON}`)),
  ...campaign.hosts
    .filter(({ name }) => ![...campaign.certificateNames, campaign.infected.name].includes(name))
    .map(({ name, registered }) => certificate([name], registered - 1, registered - 91)),
];

function identify(issued: DemoCertificate): { sha1: string; sha256: string; serial: string } {
  const hash = (algorithm: string): string =>
    createHash(algorithm).update(JSON.stringify(issued)).digest('hex');
  return { sha1: hash('sha1'), sha256: hash('sha256'), serial: hash('md5') };
}

function presentedBy(name: string, day: number): DemoCertificate | undefined {
  return CERTIFICATES.find(({ names, from }) => names.includes(name) && from > day);
}

function addressesOn({ stays }: StoryHost, day: number): string[] {
  return stays
    .filter(({ from, to }) => from >= day && day >= to)
    .map(({ address }) => address)
    .filter((address) => address !== campaign.sinkhole && address !== '0.0.0.0');
}

function tlsxResults(today: number, host: StoryHost, day: number): object[] {
  const presented = presentedBy(host.name, day);
  if (!presented || host.role === 'mail' || host.name.startsWith('sftp.')) return [];
  const { sha1, sha256, serial } = identify(presented);
  return addressesOn(host, day).map((ip) => ({
    timestamp: toIsoTime(daysAgo(today, day, 3)),
    host: host.name,
    ip,
    port: '443',
    probe_status: true,
    not_before: toIsoTime(daysAgo(today, presented.from)),
    not_after: toIsoTime(daysAgo(today, presented.until)),
    subject_dn: presented.subject,
    subject_an: presented.names,
    issuer_dn: presented.issuer,
    serial,
    fingerprint_hash: { sha1, sha256 },
  }));
}

function weeklyScans(today: number): object[] {
  const hosts = [company, ...suppliers, campaign].flatMap((owner): StoryHost[] => owner.hosts);
  const results: object[] = [];
  for (let day = 1; day < SCANNED_DAYS; day += SCAN_INTERVAL_DAYS) {
    results.unshift(...hosts.flatMap((host) => tlsxResults(today, host, day)));
  }
  return results;
}

function zeekX509Row(today: number, issued: DemoCertificate): object {
  const { sha256, serial } = identify(issued);
  return {
    _path: 'x509',
    ts: daysAgo(today, Math.min(issued.from - 1, SCANNED_DAYS), 9) / 1000,
    fingerprint: sha256,
    'certificate.version': 3,
    'certificate.serial': serial,
    'certificate.subject': issued.subject,
    'certificate.issuer': issued.issuer,
    'certificate.not_valid_before': daysAgo(today, issued.from) / 1000,
    'certificate.not_valid_after': daysAgo(today, issued.until) / 1000,
    'certificate.key_type': 'rsa',
    'certificate.key_length': issued.keyBits,
    'certificate.sig_alg': issued.signature,
    'san.dns': issued.names,
  };
}

function crtShEntry(today: number, issued: DemoCertificate): object {
  return {
    issuer_name: issued.issuer,
    common_name: issued.names[0],
    name_value: issued.names.join('\n'),
    serial_number: identify(issued).serial,
    entry_timestamp: toIsoTime(daysAgo(today, issued.from, 1)),
    not_before: toIsoTime(daysAgo(today, issued.from)),
    not_after: toIsoTime(daysAgo(today, issued.until)),
  };
}

const jsonLines = (rows: object[]): string => rows.map((row) => JSON.stringify(row)).join('\n');

/** Weekly TLS scans, what the office sensor saw of the same certificates, and the public logs. */
export function certificateFiles(today: number): { name: string; content: string }[] {
  const logged = CERTIFICATES.filter(({ subject, issuer }) => subject !== issuer);
  return [
    { name: 'tlsx-weekly.jsonl', content: jsonLines(weeklyScans(today)) },
    { name: 'x509.log', content: jsonLines(CERTIFICATES.map((one) => zeekX509Row(today, one))) },
    { name: 'crtsh.json', content: JSON.stringify(logged.map((one) => crtShEntry(today, one))) },
  ];
}
