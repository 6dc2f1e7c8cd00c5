import { afterAll, beforeAll, expect, test } from 'vitest';
import { CveMatcher } from '#server/modules/attack-surface/cves/matcher.ts';
import { cveScope } from '#server/modules/attack-surface/cves/read.ts';
import { cpe, nvdPage, nvdRecord } from '#testing/cve-files.ts';
import { startInstance } from '#testing/instance.ts';
import { KEV_PRODUCTS } from './kev-products.fixture.ts';
import { identify, productKey } from './products.ts';

const named = (text) => identify(text.split(':')[0] || null, text.split(':')[1]);

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

test('nmap’s name for a known-exploited product finds that product, and no other', async () => {
  const { admin, services } = instance;
  const records = KEV_PRODUCTS.map(({ nvd }, index) =>
    nvdRecord(`CVE-2024-${1000 + index}`, 9.8, [cpe(`a:${nvd}`)]),
  );
  await admin.upload(nvdPage(...records));
  const matcher = new CveMatcher(await cveScope(services, admin.caller.tenantId));

  const unresolved = [];
  for (const { product, nmap, nvd } of KEV_PRODUCTS) {
    const keys = await matcher.recordedAs(named(nmap));
    if (keys.length === 0) unresolved.push(product);
    else expect(keys, nmap).toEqual([productKey(named(nvd))]);
  }
  // These were renamed beyond recognition, and are listed as not checked.
  expect(unresolved).toEqual([
    'OmniPCX Enterprise',
    'Brocade Fabric OS',
    'Secure Access Control System (ACS)',
    'NetScaler ADC and Gateway',
    'Pulse Connect Secure',
    'nhttpd',
    'MOVEit Transfer',
    'SimpleHelp',
    'Unraid',
    'Firebox and XTM',
  ]);
});
