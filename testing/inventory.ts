import { tlsxLine, whoisReply } from './certificate-lines.ts';
import { eveReply } from './dns-lines.ts';
import { nmapHost, nmapPort, nmapRun } from './nmap-xml.ts';

const TIME = '2024-03-01T10:00:00Z';
const NGINX = '<service name="http" product="nginx" version="1.18.0" method="probed"/>';

export const SHA1 = 'ab'.repeat(20);

/** A sensor's log of answers, each `[name, type, data]`. */
export const answers = (records, time = TIME) =>
  records.map((record) => eveReply(time, record)).join('');

export const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function webScan(address, name = '') {
  const time = Date.parse(TIME) / 1000;
  return nmapRun([nmapHost(address, [nmapPort(80, { inner: NGINX })], { name, time })], {
    start: time,
  });
}

export function certificate(sha1, names) {
  return tlsxLine({
    host: names[0],
    ip: '192.0.2.10',
    subject_cn: names[0],
    subject_an: names,
    issuer_cn: 'Example CA',
    serial: sha1.slice(0, 8),
    not_before: '2024-01-01T00:00:00Z',
    not_after: '2024-06-01T00:00:00Z',
    fingerprint_hash: { sha1 },
  });
}

export function registration(domain, fields, time = TIME) {
  const usual = { Registrar: 'Example Registrar', 'Creation Date': '2020-01-01T00:00:00Z' };
  return whoisReply(domain, { ...usual, ...fields }, time);
}

export const ESTATE_SEEDS = ['example.com', '192.0.2.0/25'];

/** Files that hold a case for every rule of discovery, and for each thing that it must leave out. */
export const ESTATE = [
  answers([
    ['example.com', 'A', '192.0.2.10'],
    ['www.example.com', 'A', '192.0.2.10'],
    ['example.com', 'MX', '10 in.mailer.example'],
    ['_dmarc.example.com', 'TXT', 'v=DMARC1'],
    ['intranet.example.com', 'A', '10.0.0.7'],
    ['blog.example.com', 'A', '203.0.113.5'],
    ['vps.example.com', 'A', '198.51.100.8'],
    ['old.example.com', 'A', '198.51.100.9'],
    ['notexample.com', 'A', '203.0.113.77'],
  ]),
  answers([
    ['static.example.com', 'CNAME', 'edge.cdn.example'],
    ['promo.example', 'A', '192.0.2.11'],
    ['neighbour.example', 'A', '198.51.100.8'],
    ['one.example', 'A', '203.0.113.5'],
    ['one.example', 'A', '192.0.2.12'],
  ]),
  answers(
    ['two.example', 'three.example'].flatMap((name) => [
      [name, 'A', '203.0.113.5'],
      [name, 'A', '192.0.2.12'],
    ]),
  ),
  answers(numbered(30, (index) => [`a${index}.sites.example.com`, 'A', '192.0.2.20'])),
  answers(numbered(30, (index) => [`b${index}.sites.example.com`, 'A', '192.0.2.20'])),
  webScan('192.0.2.20', 'a7.sites.example.com'),
  webScan('203.0.113.5', 'blog.example.com'),
  webScan('198.51.100.8'),
  webScan('203.0.113.40', 'static.example.com'),
  certificate(SHA1, ['www.example.com', 'shop.example.com', 'www.sister.example']),
  certificate('cd'.repeat(20), [
    'blog.example.com',
    ...numbered(6, (index) => `tenant${index}.example`),
  ]),
  registration(
    'example.com',
    { 'Registrant Email': 'old@former.example', 'Name Server': 'ns1.example.com' },
    '2023-01-01T00:00:00Z',
  ),
  registration('example.com', {
    'Registrant Email': 'dns@example.com',
    'Registrant Organization': 'Example Ltd',
    'Name Server': 'ns1.example.com',
  }),
  registration('by-mail.example', { 'Registrant Email': 'dns@example.com' }) +
    registration('by-name.example', { 'Registrant Organization': 'EXAMPLE LTD' }) +
    registration('by-server.example', { 'Name Server': 'ns1.example.com' }) +
    registration('by-former.example', { 'Registrant Email': 'old@former.example' }),
];

export const leaf = (name, operator, value = undefined) => ({ name, operator, value });

export async function findAssets(client, filters = undefined, input = {}) {
  const search = { filters, size: 1000, brief: true, ...input };
  return (await client.call('POST /v1/globalinventory/search', search)).content;
}

export const assetNames = async (...search) =>
  (await findAssets(...search)).map(({ name }) => name);

export const setProperty = (client, asset, name, value, action = undefined) =>
  client.call('POST /v1/globalinventory/update', {
    assets: [asset],
    properties: [{ name, value, action }],
  });
