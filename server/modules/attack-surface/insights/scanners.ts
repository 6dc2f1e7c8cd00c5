import type { Severity } from '#server/records/scanner-finding.ts';
import { scannerHit } from './cve-hits.ts';
import { checkEach, type Insight } from './insight.ts';

/** A result that names CVEs counts under those instead. */
function resultsOf(...severities: Severity[]): Pick<Insight, 'check' | 'needs' | 'remediation'> {
  return {
    remediation:
      "Follow the scanner's advice, which is in each finding's evidence, and scan again. A scan " +
      'that proves the fix closes the finding. One that only lacks it marks it **Not in the ' +
      'latest scan**, for you to confirm.',
    needs: 'results from a vulnerability scanner',
    check: (evidence) =>
      checkEach(evidence.scannerFindings, (finding) => {
        const belongs = finding.cves.length === 0 && severities.includes(finding.severity);
        return belongs && scannerHit(finding, evidence);
      }),
  };
}

export const scannerInsights: Insight[] = [
  {
    id: 201,
    name: 'Critical and high scanner findings',
    priority: 'high',
    description:
      'A vulnerability scanner rated these **critical or high**. They have no CVE: typical ones are default passwords, injection flaws and exposed secrets.',
    ...resultsOf('critical', 'high'),
  },
  {
    id: 202,
    name: 'Medium scanner findings',
    priority: 'medium',
    description:
      'A vulnerability scanner rated these **medium**. Typical ones are old TLS versions, open set-up pages and directory listings.',
    ...resultsOf('medium'),
  },
  {
    id: 203,
    name: 'Low scanner findings',
    priority: 'low',
    description:
      'A vulnerability scanner rated these **low**. Each tells an attacker a little, and is usually cheap to mend.',
    ...resultsOf('low'),
  },
];
