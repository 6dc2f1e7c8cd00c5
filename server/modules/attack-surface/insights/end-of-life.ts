import { readTime } from '#contract/time.ts';
import { compareVersions } from '#server/modules/attack-surface/matching/versions.ts';
import { backportNote, componentHit } from './cve-hits.ts';
import type { SeenComponent } from './evidence.ts';
import { checkEach, type Hit, type Insight, onPort } from './insight.ts';

/** For each product: every version below this one had lost its makers' support by this month. */
const ENDS_OF_SUPPORT: Record<string, [below: string, month: string][]> = {
  http_server: [['2.4', '2018-01']],
  tomcat: [
    ['8.5', '2021-04'],
    ['9', '2024-04'],
  ],
  internet_information_services: [
    ['8', '2020-02'],
    ['10', '2023-11'],
  ],
  php: [
    ['7.1', '2019-02'],
    ['8', '2022-12'],
    ['8.1', '2023-12'],
    ['8.2', '2026-01'],
    ['8.3', '2027-01'],
  ],
  openssl: [
    ['1.1.1', '2020-01'],
    ['3', '2023-10'],
  ],
  mysql: [
    ['5.7', '2021-03'],
    ['8', '2023-11'],
  ],
  postgresql: [
    ['12', '2023-12'],
    ['13', '2024-12'],
    ['14', '2025-12'],
  ],
  drupal: [['10', '2025-02']],
  angular_js: [['2', '2022-01']],
};

function branchesOf({ product }: SeenComponent): [string, string][] {
  return (product.known && ENDS_OF_SUPPORT[product.name]) ?? [];
}

function unsupported(component: SeenComponent, now: number): Hit | null {
  const { label, version, banner } = component;
  const branch = branchesOf(component).find(([below]) => compareVersions(version ?? '', below) < 0);
  const since = readTime(`${branch?.[1]}-01`);
  if (!branch || since === null || since > (component.endedAt ?? now)) return null;
  return {
    ...componentHit(component),
    subject: `end-of-life:${component.product.name}`,
    title: `${label} ${version} is no longer supported`,
    detail: `${banner}${onPort(component)}. Support for versions before ${branch[0]} had ended by ${branch[1]}.`,
    note: backportNote(component),
    since,
  };
}

export const endOfLife: Insight = {
  id: 801,
  name: 'End-of-life software',
  priority: 'low',
  description:
    'Its makers no longer support this version, so new flaws in it **will not be ' +
    'fixed**, and often are not even given a CVE. A distribution or a paid plan may ' +
    'still supply patches.',
  remediation:
    'Move to a supported release. If you pay for extended support, accept the finding until the day that it ends.',
  needs: 'a scan that shows the version of a product whose support dates Spoor knows',
  check: ({ components, now }) =>
    checkEach(
      components.filter((each) => each.version !== null && branchesOf(each).length > 0),
      (component) => unsupported(component, now),
    ),
};
