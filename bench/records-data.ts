// Registrations and certificates for the sites of `dns-data.ts`, with rare and very common values.
import { createHash } from 'node:crypto';
import { toIsoTime } from '#contract/time.ts';
import { addressOf, BUSY_ADDRESS, BUSY_NAMES, nameOf } from './dns-data.ts';
import { scaled } from './harness.ts';

const START = Date.UTC(2024, 2, 1);
const MONTH_MS = 31 * 86_400_000;
const HOSTS_A_SITE = 10;

/** Each has a registration and a certificate. */
export const SITES = scaled(30_000);
/** Every other site is behind one privacy service, and has its certificate from one issuer. */
export const COMMON_SITES = Math.ceil(SITES / 2);
export const PRIVACY = { name: 'Veiled Holdings', email: 'proxy@veiled.example' };
export const COMMON_ISSUER = 'Gratis Trust';
/** Every site is served by one of these, each too small to be a busy key. */
export const DNS_HOSTS = 100;
export const VERSIONS = 12;
/** So many sites have a history of `VERSIONS`. */
export const CHANGING_SITES = scaled(200);
/** The busy address presents a certificate for each of so many sites. */
export const SHARED_SITES = scaled(5000);
/** So many addresses present the certificate of site 0. */
export const PRESENTERS = scaled(10_000);

const recordOf = (site: number): number => BUSY_NAMES + site * HOSTS_A_SITE;
export const hostOf = (site: number): string => nameOf(recordOf(site));
export const addressOfSite = (site: number): string => addressOf(recordOf(site));
export const domainOf = (site: number): string => hostOf(site).replace(/^\w+\./, '');
export const ownerOf = (site: number): string => `Owner ${site} Limited`;
export const sha1Of = (site: number): string => digest('sha1', site);

function digest(algorithm: string, site: number): string {
  return createHash(algorithm).update(String(site)).digest('hex');
}

const timeOf = (site: number, version = 0): string =>
  toIsoTime(START + site * 1000 + version * MONTH_MS);

function entity(role: string, name: string, email: string): object {
  const fields = Object.entries({ version: '4.0', fn: name, org: name, email });
  const card = fields.map(([field, value]) => [field, {}, 'text', value]);
  return { objectClassName: 'entity', roles: [role], vcardArray: ['vcard', card] };
}

function rdapLine(site: number, version: number): string {
  const owner = { name: ownerOf(site), email: `owner@mail-${site}.test` };
  const { name, email } = site % 2 === 0 ? PRIVACY : owner;
  const reply = {
    objectClassName: 'domain',
    ldhName: domainOf(site),
    status: ['active'],
    nameservers: [{ ldhName: `ns.parking-${site % DNS_HOSTS}.test` }],
    entities: [
      entity('registrar', `Registrar ${site % 7}`, 'help@registrar.test'),
      entity('registrant', name, email),
      entity('technical', name, email),
    ],
    events: [
      { eventAction: 'last changed', eventDate: timeOf(site, version) },
      { eventAction: 'last update of RDAP database', eventDate: timeOf(site, version) },
    ],
  };
  return `${JSON.stringify(reply)}\n`;
}

export function* registrations(): Iterable<string> {
  for (let site = 0; site < SITES; site++) {
    const versions = site < CHANGING_SITES ? VERSIONS : 1;
    for (let version = 0; version < versions; version++) yield rdapLine(site, version);
  }
}

function tlsxLine(site: number, ip: string, host = ip): string {
  const issuer = site % 2 === 0 ? COMMON_ISSUER : `Authority ${site % 99}`;
  const result = {
    timestamp: timeOf(site),
    host,
    ip,
    port: '443',
    probe_status: true,
    subject_dn: `CN=${hostOf(site)}, O=${ownerOf(site)}`,
    subject_an: [hostOf(site), domainOf(site)],
    issuer_dn: `CN=${issuer} R3, O=${issuer}`,
    serial: digest('md5', site),
    not_before: timeOf(site),
    not_after: timeOf(site, 3),
    fingerprint_hash: { sha1: sha1Of(site), sha256: digest('sha256', site) },
  };
  return `${JSON.stringify(result)}\n`;
}

export function* certificates(): Iterable<string> {
  for (let site = 0; site < SITES; site++) yield tlsxLine(site, addressOfSite(site), hostOf(site));
  for (let site = 1; site <= SHARED_SITES; site++) yield tlsxLine(site, BUSY_ADDRESS);
  for (let server = 0; server < PRESENTERS; server++) {
    yield tlsxLine(0, `2001:db8::${server.toString(16)}`);
  }
}
