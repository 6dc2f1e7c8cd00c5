import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { INDICATOR_TYPES, TLP_LEVELS } from '#contract/terms/intel.ts';
import { startInstance } from '#testing/instance.ts';
import { samplePath } from '#testing/read-file.ts';
import { invalidStix } from '#testing/stix-schemas.ts';
import { exportValues } from './export-values.ts';

const MISP_UUID = /^[\da-f]{8}-[\da-f]{4}-[1-5][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;

test('every article of the samples exports as valid STIX, and with UUIDs that MISP takes', async () => {
  const { analyst, stop } = await startInstance({ offline: true });
  onTestFinished(stop);
  for (const folder of ['misp', 'stix', 'abusech', 'ioc-lists']) {
    for (const file of readdirSync(samplePath(folder), { recursive: true })) {
      // Nothing in this bare list of names says that they are threats.
      const format = file === 'amnesty-cytrox-domains.txt' ? 'indicator-list' : undefined;
      if (file.includes('.')) await analyst.uploadSample(`${folder}/${file}`, { format });
    }
  }

  const { articles } = await analyst.call('GET /pt/v2/articles', { size: 100 });
  expect(articles.length).toBeGreaterThan(15);
  expect(articles.some(({ guid }) => !MISP_UUID.test(guid))).toBe(true);
  for (const { guid } of articles) {
    const exported = (format) =>
      analyst.call('GET /api/v1/articles/:guid/export', { guid, format });
    expect.soft(invalidStix(await exported('stix'))).toEqual([]);
    const { Event: event } = await exported('misp');
    const parts = [event, event.Orgc, ...event.Attribute, ...event.EventReport];
    expect(parts.filter(({ uuid }) => !MISP_UUID.test(uuid))).toEqual([]);
  }
}, 180_000);

const TEXTS = {
  domain: ['evil.example', '*.evil.example', '_dmarc.evil.example'],
  ip: ['192.0.2.1', '192.0.2.0/24', '2001:db8::1', '2001:db8::/32'],
  url: ["https://evil.example/it's", 'https://evil.example/a|b?c={d}&e[]=100%'],
  email: ['a@evil.example'],
  whois_email: ['b@evil.example'],
  soa_email: ['c@evil.example'],
  hash_md5: ['a'.repeat(32)],
  hash_sha1: ['a'.repeat(40)],
  hash_sha256: ['a'.repeat(64)],
  hash_sha512: ['a'.repeat(128)],
  certificate_sha1: ['b'.repeat(40)],
  certificate_sha256: ['b'.repeat(64)],
  asn: ['AS64500'],
  cve: ['CVE-2021-44228'],
};

test.each(TLP_LEVELS)('every type of value is valid STIX in either role, under %s', (tlp) => {
  const common = { tags: [], note: '', createdAt: 0 };
  const values = [...INDICATOR_TYPES, 'cve'].flatMap((type) =>
    (TEXTS[type] ?? ['free text']).flatMap((text) =>
      ['indicator', 'context'].map((role) => ({ ...common, type, text, role })),
    ),
  );
  const list = { ...common, id: 'no uuid', title: 'All', description: '', author: 'Acme' };
  const bundle = JSON.parse([...exportValues('stix', { ...list, tlp, values }).body].join(''));
  expect(invalidStix(bundle)).toEqual([]);
  expect(invalidStix({ objects: [{ ...bundle.objects[1], id: 'report--1' }] })).toHaveLength(1);
});
