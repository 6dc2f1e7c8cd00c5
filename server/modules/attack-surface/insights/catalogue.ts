import { certificateInsights } from './certificates.ts';
import { cveInsights } from './cves.ts';
import { dnsInsights } from './dns.ts';
import { endOfLife } from './end-of-life.ts';
import { exposureInsights } from './exposures.ts';
import type { Insight } from './insight.ts';
import { namedInIntelligence } from './intelligence.ts';
import { mailInsights } from './mail.ts';
import { registrationInsights } from './registrations.ts';
import { scannerInsights } from './scanners.ts';

/** To add a rule, declare it, list it here, and give it a case in the catalogue's test. */
export const catalogue: readonly Insight[] = [
  ...cveInsights,
  ...scannerInsights,
  ...exposureInsights,
  ...certificateInsights,
  ...registrationInsights,
  ...dnsInsights,
  ...mailInsights,
  endOfLife,
  namedInIntelligence,
];
