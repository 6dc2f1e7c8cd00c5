// Input just past each limit in docs/reference/{api,records}.md, and the refusal that it must get.
import { gzipSync } from 'node:zlib';
import { MAX_BULK_ITEMS } from '#contract/limits.ts';
import { LIMITS } from '#server/importers/limits.ts';

const MIB = 1024 ** 2;
const filler = (bytes, pattern = 'a') => Buffer.alloc(bytes, pattern);
const around = (start, middle, end) =>
  Buffer.concat([Buffer.from(start), middle, Buffer.from(end)]);

/** Little-endian numbers, each as `[value, bytes]`, after a zip signature. */
function zipRecord(signature, ...fields) {
  const encoded = fields.map(([value, bytes]) => {
    const field = Buffer.alloc(bytes);
    field.writeUIntLE(value, 0, Math.min(bytes, 6));
    return field;
  });
  return Buffer.concat([Buffer.from(`PK${signature}`, 'latin1'), ...encoded]);
}

const ZIP_START = zipRecord('\x03\x04', [0, 26]);
const zipEnd = (count, size, offset) =>
  zipRecord('\x05\x06', [0, 4], [count, 2], [count, 2], [size, 4], [offset, 4], [0, 2]);

/** Only the directory: an archive's claims are all that is read before it is refused. */
function zipClaimingBytes(bytes) {
  const each = 0xf0000000;
  const count = Math.ceil(bytes / each);
  const entry = zipRecord('\x01\x02', [0, 6], [8, 2], [0, 8], [9, 4], [each, 4], [1, 2], [0, 16]);
  const directory = Buffer.concat(Array(count).fill(around(entry, Buffer.from('a'), '')));
  return around(ZIP_START, directory, zipEnd(count, directory.length, ZIP_START.length));
}

function zipClaimingFiles(count) {
  const end = zipRecord('\x06\x06', [44, 8], [0, 12], [count, 8], [count, 8], [0, 16]);
  const locator = zipRecord('\x06\x07', [0, 4], [ZIP_START.length, 8], [1, 4]);
  return Buffer.concat([ZIP_START, end, locator, zipEnd(0xffff, 0xffffffff, 0xffffffff)]);
}

const upload = (name, format, body, refusal) => ({
  name,
  path: `/api/v1/imports?wait=true${format && `&format=${format}`}`,
  body,
  refusal,
});
const pastDocument = (pattern) => filler(LIMITS.documentBytes + MIB, pattern);
const HAR = '{"log":{"version":"1.2","entries":[';
const NMAP = '<?xml version="1.0"?>\n<nmaprun scanner="nmap" start="1700000000">';
const bulkOf = (count, item) =>
  JSON.stringify({ classification: 'malicious', queries: Array(count).fill(item) });
const BULK = '/pt/v2/actions/bulk/classification';

/** One with `declared` sends that length and no body. */
export const oversized = [
  { name: 'A body over 16 MiB', path: BULK, declared: 16 * MIB + 1, refusal: /16 MiB/ },
  {
    name: 'The same, of undeclared length',
    path: BULK,
    body: () => filler(16 * MIB + 1),
    refusal: /16 MiB/,
  },
  { name: 'A sign-in over 1 MiB', path: '/api/v1/session', declared: MIB + 1, refusal: /1 MiB/ },
  {
    name: 'A bulk call of 10,001 items',
    path: BULK,
    body: () => bulkOf(MAX_BULK_ITEMS + 1, 'a.example'),
    refusal: /more than 10,000 items/,
  },
  {
    name: 'A bulk call of four million bad items',
    path: BULK,
    body: () => bulkOf(4_000_000, '?'),
    refusal: /4,000,000 items/,
  },
  { ...upload('An upload over 20 GiB', '', null, /20 GiB/), declared: LIMITS.uploadBytes + 1 },
  upload(
    'A gzip bomb',
    'suricata',
    () => gzipSync(filler(80 * MIB, `${' '.repeat(4095)}\n`)),
    /500 times/,
  ),
  upload(
    'An archive over 200 GiB',
    '',
    () => zipClaimingBytes(LIMITS.expandedBytes + 1),
    /200 GiB/,
  ),
  upload(
    'An archive of 1,000,001 files',
    '',
    () => zipClaimingFiles(LIMITS.archiveFiles + 1),
    /1,000,000 files/,
  ),
  upload('A line over 16 MiB', 'suricata', () => filler(LIMITS.lineLength + MIB), /16 MiB/),
  upload(
    'JSON nested 201 deep',
    'har',
    () => `${HAR}{"a":${'['.repeat(LIMITS.nesting)}`,
    /200 levels/,
  ),
  upload('XML nested 201 deep', 'nmap', () => NMAP + '<a>'.repeat(LIMITS.nesting), /200 levels/),
  upload(
    'XML entities',
    'nmap',
    () => '<!DOCTYPE nmaprun [<!ENTITY a "b">]><nmaprun>&a;</nmaprun>',
    /entities/,
  ),
];

export const oversizedDocuments = [
  upload(
    'A JSON value over 64 MiB',
    'har',
    () => around(`${HAR}{"a":"`, pastDocument(), '"}]}}'),
    /64 MiB/,
  ),
  upload(
    'The same, made of many small values',
    'har',
    () => around(`${HAR}{"a":[`, pastDocument('"a",[1],'), '1]}]}}'),
    /64 MiB/,
  ),
  upload(
    'An XML element over 64 MiB',
    'nmap',
    () => around(`${NMAP}<host>`, pastDocument(), '</host></nmaprun>'),
    /64 MiB/,
  ),
  upload('A whole file over 64 MiB', 'whois', () => pastDocument('remarks: a\n'), /64 MiB/),
];
