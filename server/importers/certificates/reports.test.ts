import { expect, test } from 'vitest';
import { readContent } from '#testing/read-file.ts';

const SHA1 = 'ab'.repeat(20);
const SHA256 = 'cd'.repeat(32);
const lines = (...objects) => objects.map((object) => JSON.stringify(object)).join('\n');
const facts = ({ sightings }, wanted) =>
  sightings
    .filter(({ kind }) => kind === wanted)
    .map(({ subject, attribute, value }) => [subject, attribute, value]);

test('tlsx gives the certificate, who presented it, and what the name resolved to', async () => {
  const probe = { timestamp: '2026-03-04T22:50:00+05:30', host: 'a.example', port: '8443' };
  const result = await readContent(
    lines(
      {
        ...probe,
        ip: '192.0.2.1',
        probe_status: true,
        subject_cn: 'a.example',
        fingerprint_hash: { sha1: SHA1, sha256: SHA256 },
      },
      { ...probe, probe_status: false },
      { ...probe, probe_status: true, timestamp: 'noon' },
    ),
  );
  expect(result.documents).toMatchObject([
    { time: Date.parse('2026-03-04T17:20:00Z'), body: { sha1: SHA1, serial: null } },
  ]);
  expect(facts(result, 'certificate')).toEqual([
    ['192.0.2.1', '8443', SHA256],
    ['a.example', '8443', SHA256],
  ]);
  expect(facts(result, 'dns')).toEqual([['a.example', 'A', '192.0.2.1']]);
  expect(result.skipped).toEqual(['the TLS handshake failed']);
  expect(result.rejections).toEqual([
    { position: 'line 3', reason: expect.stringMatching(/noon/) },
  ]);
});

test('crt.sh gives no hash, and its two entries for one certificate share an id', async () => {
  const entry = {
    issuer_name: 'C=US, O=Example Trust, CN=Example CA 1',
    common_name: 'a.example',
    name_value: 'a.example\n*.b.example',
    serial_number: '0abc',
    not_before: '2026-01-01T00:00:00',
  };
  const entries = [{ ...entry, entry_timestamp: '2026-01-02T03:04:05.5' }, entry];
  const { format, documents } = await readContent(JSON.stringify(entries));
  expect(format).toBe('crtsh');
  expect(documents[0]).toMatchObject({
    key: documents[1].key,
    time: Date.parse('2026-01-02T03:04:05.500Z'),
    body: { sha1: null, sha256: null, serial: 'abc', names: ['a.example', '*.b.example'] },
  });
});

test('a Cert Spotter issuance without the certificate still has its hash and names', async () => {
  const issuance = {
    tbs_sha256: 'ef'.repeat(32),
    cert_sha256: SHA256,
    dns_names: ['a.example'],
    not_before: '2026-01-01T00:00:00Z',
  };
  const { documents } = await readContent(JSON.stringify([issuance], null, 2));
  expect(documents).toMatchObject([{ key: SHA256, body: { sha1: null, names: ['a.example'] } }]);
});

test('a Suricata tls event gives a contact, and a certificate where one was visible', async () => {
  const event = {
    timestamp: '2026-03-04T18:20:00.000000+0100',
    event_type: 'tls',
    src_ip: '10.0.0.5',
    dest_ip: '192.0.2.1',
    dest_port: 443,
  };
  const fingerprint = SHA1.replace(/..(?=.)/g, '$&:');
  const result = await readContent(
    lines(
      { ...event, tls: { subject: 'CN=a.example', fingerprint } },
      { ...event, tls: { sni: 'b.example', version: 'TLS 1.3' } },
    ),
  );
  expect(facts(result, 'certificate')).toEqual([['192.0.2.1', '443', SHA1]]);
  expect(facts(result, 'contact')).toEqual([
    ['10.0.0.5', 'tls', '192.0.2.1'],
    ['10.0.0.5', 'tls', 'b.example'],
    ['10.0.0.5', 'tls', '192.0.2.1'],
  ]);
});

test("Zeek's ssl log ties a server to its own certificate, not to the rest of the chain", async () => {
  const row = { ts: 1_772_644_800, 'id.orig_h': '10.0.0.5', 'id.resp_h': '192.0.2.1' };
  const result = await readContent(
    lines(
      { ...row, 'id.resp_p': 443, resumed: false, cert_chain_fps: [SHA256, 'ef'.repeat(32)] },
      { ...row, 'id.resp_p': 443, resumed: true, server_name: 'a.example' },
    ),
  );
  expect(facts(result, 'certificate')).toEqual([['192.0.2.1', '443', SHA256]]);
  expect(facts(result, 'contact')).toEqual([
    ['10.0.0.5', 'tls', '192.0.2.1'],
    ['10.0.0.5', 'tls', 'a.example'],
    ['10.0.0.5', 'tls', '192.0.2.1'],
  ]);
});
