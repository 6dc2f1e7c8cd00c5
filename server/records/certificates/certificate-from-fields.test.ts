import { expect, test } from 'vitest';
import { certificateFromFields } from './certificate-from-fields.ts';
import { idsOf } from './certificate-identity.ts';

test.each([
  String.raw`CN=a.example,O=Müller\, Inc,C=DE`,
  'C=DE, O=Müller, Inc, CN=a.example',
  'C = DE, O = "Müller, Inc", CN = a.example',
  String.raw`/C=DE/O=M\xC3\xBCller, Inc/CN=a.example`,
  String.raw`CN=a.example+O=M\C3\BCller\, Inc,unstructuredName=x,C=DE`,
  'commonName=a.example/organizationName=Müller, Inc/countryName=DE',
  { commonName: 'a.example', O: ['Müller, Inc'], C: 'DE' },
])('the name %j is read', (subject) => {
  expect(certificateFromFields({ subject })?.subject).toEqual({
    CommonName: ['a.example'],
    OrganizationName: ['Müller, Inc'],
    Country: ['DE'],
  });
});

test.each([
  '2045-08-06T07:22:37',
  '20450806072237Z',
  'Aug  6 07:22:37 2045 GMT',
  '2385616957.000000',
  '2.385616957e+09',
  2_385_616_957,
])('the time %j is read', (notAfter) => {
  expect(certificateFromFields({ serial: '1', notAfter })?.notAfter).toBe(2_385_616_957_000);
});

test('issuer and serial give one id however a tool spells them', () => {
  const zeek = certificateFromFields({ serial: '96DF47', issuer: 'CN=Example CA,C=US' });
  const suricata = certificateFromFields({ serial: '00:96:df:47', issuer: 'C=US, CN=Example CA' });
  const other = certificateFromFields({ serial: '96DF47', issuer: 'CN=Other CA' });
  expect(idsOf(zeek)).toEqual(idsOf(suricata));
  expect(idsOf(zeek)).not.toEqual(idsOf(other));
});

test('fields that identify nothing are no certificate', () => {
  expect(certificateFromFields({ sha1: 'xyz', notAfter: '2030-01-01' })).toBeNull();
});
