import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isSelfSigned } from '#server/records/certificates/certificate.ts';
import { readContent } from '#testing/read-file.ts';

const chain = readFileSync(new URL('fixtures/chain.pem', import.meta.url), 'utf8');
// The hashes are those that openssl prints.
const SHA1 = 'c5a25cc8ea7aeb38ed797939cde73fc2282a5a5e';
const SHA256 = '316839a2f8a8c5b73c82023e3b5f8a11c3f10dc73c02278da1fffd3d91413764';
const der = new X509Certificate(chain).raw;

test('a PEM chain gives each certificate with its fields', async () => {
  const { format, documents } = await readContent(chain);
  const [leaf, authority] = documents.map(({ body }) => body);

  expect(format).toBe('x509');
  expect(leaf).toMatchObject({
    sha1: SHA1,
    sha256: SHA256,
    serial: 'a1b2c3d4e5f60718293',
    version: 3,
    subject: {
      OrganizationName: ['Müller <b>& Söhne</b>, GmbH'],
      OrganizationUnitName: ['Ops', 'Web'],
    },
    issuer: { CommonName: ['Example CA 1'] },
    names: ['shop.example.com', '*.cdn.example.net', '192.0.2.10', '2001:db8::10'],
    notBefore: Date.parse('2026-12-25T08:29:44Z'),
    keyType: 'ec',
    keyBits: 256,
  });
  expect(authority).toMatchObject({
    keyBits: 1024,
    signatureAlgorithm: 'sha1WithRSAEncryption',
    isAuthority: true,
  });
  expect([isSelfSigned(leaf), isSelfSigned(authority)]).toEqual([false, true]);
});

test('its host names become known names, without the wildcard', async () => {
  const { sightings } = await readContent(chain);
  const names = sightings.filter(({ kind }) => kind === 'name').map(({ subject }) => subject);
  expect(names).toEqual(['shop.example.com', 'cdn.example.net']);
});

test.each([
  ['DER', der, 1],
  ['DER files joined, with a line end', Buffer.concat([der, der, Buffer.from('\r\n')]), 2],
  ['base64 with no BEGIN line', der.toString('base64'), 1],
  ['Windows line ends', chain.replaceAll('\n', '\r\n'), 2],
  ['UTF-16', Buffer.from('\ufeff' + chain, 'utf16le'), 2],
  ['the output of s_client', 'CONNECTED(00000003)\n---\n' + chain + '---\nDONE\n', 2],
  ['indented', chain.replace(/^/gm, '    '), 2],
  ['joined with no line break', chain.replace('-----\n-----', '----------'), 2],
])('%s is read', async (_, content, count) => {
  const { documents, rejections } = await readContent(content);
  expect(rejections).toEqual([]);
  expect(documents).toHaveLength(count);
  expect(documents[0].key).toBe(SHA256);
});

test('a damaged certificate is rejected by line, and the next is kept', async () => {
  const { documents, rejections } = await readContent(chain.replace(/\nMII.{20}/, '\n'));
  expect(rejections).toEqual([{ position: 'line 1', reason: 'not a whole X.509 certificate' }]);
  expect(documents).toHaveLength(1);
});

test('a cut-off file gives what is whole, with a warning', async () => {
  const { documents, warnings } = await readContent(chain.slice(0, -200));
  expect(documents).toHaveLength(1);
  expect(warnings).toEqual([expect.stringContaining('ends early')]);
});

test.each([
  ['PEM', '-----BEGIN PKCS7-----\nMIIB\n-----END PKCS7-----\n'],
  ['DER', Buffer.from('3082010006092a864886f70d010702a082', 'hex')],
])('a PKCS #7 bundle in %s says how to convert it', async (form, content) => {
  await expect(readContent(content)).rejects.toThrow(`pkcs7 -print_certs -inform ${form}`);
});

test('a private key is left out, and the user is told', async () => {
  const key = '-----BEGIN PRIVATE KEY-----\nc2VjcmV0\n-----END PRIVATE KEY-----\n';
  const result = await readContent(key + chain);
  expect(result.warnings).toEqual([expect.stringContaining('private key')]);
  expect(JSON.stringify(result)).not.toContain('c2VjcmV0');
});
