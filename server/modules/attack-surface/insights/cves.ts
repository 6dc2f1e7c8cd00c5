import { OTHER_CVES_INSIGHT } from '#contract/terms/findings.ts';
import { cveHit } from './cve-hits.ts';
import type { CveRating, Evidence } from './evidence.ts';
import type { Insight } from './insight.ts';

const CRITICAL_CVSS = 9;
const HIGH_CVSS = 7;
const LIKELY_EPSS = 0.5;

type Tier = 'exploited' | 'critical' | 'likely' | 'severe' | 'other';

/** Each CVE counts under one insight only. */
function tierOf({ cvss, epss, exploitedSince }: CveRating): Tier {
  if (exploitedSince !== null) return 'exploited';
  if ((cvss ?? 0) >= CRITICAL_CVSS) return 'critical';
  if ((epss ?? 0) >= LIKELY_EPSS) return 'likely';
  return (cvss ?? 0) >= HIGH_CVSS ? 'severe' : 'other';
}

function cvesIn(tier: Tier, list?: keyof Evidence['published']): Insight['check'] {
  return (evidence) => {
    const { cves, components, scannerFindings, published } = evidence;
    const found = cves.filter(({ rating }) => tierOf(rating) === tier);
    if (found.length > 0) return found.map((cve) => cveHit(cve, evidence));

    const hasVersions = published.cves && components.some(({ version }) => version !== null);
    const hasList = list === undefined || published[list];
    return hasList && (hasVersions || scannerFindings.length > 0) ? [] : null;
  };
}

const UPGRADE = `1. Check the installed version. A distribution may have backported the fix; if so, dismiss the finding and say so.
2. Upgrade to a version outside the affected range.
3. Scan again. The newer version closes the finding.`;
const VERSIONS = 'a scan that shows software versions';

export const cveInsights: Insight[] = [
  {
    id: 101,
    name: 'Known-exploited CVEs',
    priority: 'high',
    description:
      "These CVEs are in CISA's **Known Exploited Vulnerabilities** catalogue: attackers " +
      'have used them against real systems. They come before everything else, whatever ' +
      'their CVSS score.',
    remediation: `${UPGRADE}\n4. Look through the host's logs for signs of intrusion while it was exposed.`,
    needs: `${VERSIONS}, CVE records and the KEV catalogue`,
    check: cvesIn('exploited', 'kev'),
  },
  {
    id: 102,
    name: 'Critical CVEs',
    priority: 'high',
    description:
      'CVEs with a CVSS base score of **9.0 or more** that are not known to be exploited. ' +
      'Most can be used over the network with no account, and give control of the service.',
    remediation: UPGRADE,
    needs: `${VERSIONS}, and CVE records`,
    check: cvesIn('critical'),
  },
  {
    id: 103,
    name: 'CVEs likely to be exploited',
    priority: 'high',
    description:
      'EPSS gives these CVEs a chance of **50% or more** of being exploited within 30 days, although their CVSS score is below 9.0.',
    remediation: UPGRADE,
    needs: `${VERSIONS}, CVE records and EPSS scores`,
    check: cvesIn('likely', 'epss'),
  },
  {
    id: 104,
    name: 'High-severity CVEs',
    priority: 'medium',
    description:
      'CVEs with a CVSS base score from **7.0 to 8.9** that are neither known nor likely to be exploited.',
    remediation: UPGRADE,
    needs: `${VERSIONS}, and CVE records`,
    check: cvesIn('severe'),
  },
  {
    id: OTHER_CVES_INSIGHT,
    name: 'Other CVEs',
    priority: 'low',
    description:
      'CVEs with a CVSS base score **below 7.0**, or with none yet. Routine updates usually take care of them.',
    remediation: UPGRADE,
    needs: `${VERSIONS}, and CVE records`,
    check: cvesIn('other'),
  },
];
