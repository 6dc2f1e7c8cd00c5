import { DAY_MS } from '#contract/time.ts';
import { joinPath, ServiceFault } from '#server/providers/service.ts';
import { type Feed, oneFile } from './feed.ts';

const KEV_FILE = 'known_exploited_vulnerabilities.json';
const KEV_ADDRESS = `https://www.cisa.gov/sites/default/files/feeds/${KEV_FILE}`;
const KEV_MIRROR = `https://raw.githubusercontent.com/cisagov/kev-data/develop/${KEV_FILE}`;

const FIRST_NVD_YEAR = 2002;
/** The file of modified records reaches eight days back. */
const MODIFIED_COVERS_MS = 7 * DAY_MS;

export const kev: Feed = {
  name: 'cisa-kev',
  label: 'CISA KEV',
  description: 'Vulnerabilities that are known to be exploited.',
  website: 'https://www.cisa.gov/known-exploited-vulnerabilities-catalog',
  address: KEV_ADDRESS,
  format: 'kev',
  everyHours: 12,

  /** CISA's site refuses some cloud addresses, and CISA keeps a mirror for that. */
  async run({ address, addresses, importUrl }) {
    // Whoever has chosen another address does not expect a call to GitHub.
    const mirror = addresses['cisa-kev-mirror'] ?? (address === KEV_ADDRESS && KEV_MIRROR);
    try {
      return await importUrl(KEV_FILE, { url: address });
    } catch (error) {
      if (!mirror || !(error instanceof Error)) throw error;
      await importUrl(`mirror/${KEV_FILE}`, { url: mirror }).catch((second: Error) => {
        const reasons = `${error.message} Its mirror failed too. ${second.message}`;
        throw new ServiceFault('failed', reasons);
      });
      return 'from CISA’s mirror';
    }
  },
};

export const epss: Feed = {
  name: 'epss',
  label: 'FIRST EPSS',
  description: 'How likely each CVE is to be exploited within 30 days.',
  website: 'https://www.first.org/epss/',
  address: 'https://epss.empiricalsecurity.com/epss_scores-current.csv.gz',
  format: 'epss',
  everyHours: 24,
  run: oneFile('epss_scores-current.csv.gz'),
};

export const endOfLife: Feed = {
  name: 'endoflife-date',
  label: 'endoflife.date',
  description: 'When the support of each release of some 300 products ends.',
  website: 'https://endoflife.date/',
  address: 'https://endoflife.date/api/v1/products/full',
  format: 'end-of-life',
  everyHours: 24 * 7,
  run: oneFile('products.json'),
};

export const nvd: Feed = {
  name: 'nvd',
  label: 'NVD',
  description:
    'CVEs and the versions that they affect; about 250 MB at first. Spoor uses NVD data, but is not endorsed or certified by the NVD.',
  website: 'https://nvd.nist.gov/',
  address: 'https://nvd.nist.gov/feeds/json/cve/2.0',
  format: 'nvd',
  everyHours: 6,

  async run(call) {
    const isCurrent = call.now - (call.lastSuccessAt ?? 0) < MODIFIED_COVERS_MS;
    // A new year's file appears only with its first CVE, which the modified file then holds.
    const latest = new Date(call.now - MODIFIED_COVERS_MS).getUTCFullYear();
    const years = Array.from({ length: latest - FIRST_NVD_YEAR + 1 }, (_, ago) => latest - ago);
    const parts = [...(isCurrent ? [] : years), 'modified'];
    call.expectFiles?.(parts.length);
    for (const part of parts) {
      const name = `nvdcve-2.0-${part}.json.gz`;
      await call.importUrl(name, { url: joinPath(call.address, name) });
    }
  },
};
