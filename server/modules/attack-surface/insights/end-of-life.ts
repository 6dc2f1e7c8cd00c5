import { readTime } from '#contract/time.ts';
import { branchOf } from '#server/modules/attack-surface/matching/support.ts';
import { backportNote, componentHit } from './cve-hits.ts';
import type { Evidence, SeenComponent } from './evidence.ts';
import { type Hit, type Insight, onPort } from './insight.ts';

/** No hit while it is supported, and null if the dates do not cover it. */
function checkSupport(component: SeenComponent, { supportOf, now }: Evidence): Hit[] | null {
  const { product, label, release, banner } = component;
  const ends = release && supportOf(product);
  const branch = ends && branchOf(release, ends);
  if (!branch) return null;

  const end = ends[branch.name];
  const since = typeof end === 'string' ? readTime(end) : null;
  if (!end || (since ?? 0) > (component.endedAt ?? now)) return branch.isListed ? [] : null;

  const when = since === null ? 'has ended' : `ended on ${end}`;
  const which = branch.isListed ? branch.name : `${branch.name}, which is no older,`;
  const hit = Object.assign(componentHit(component), {
    subject: `end-of-life:${product.name}`,
    title: `${label} ${release} is no longer supported`,
    detail: `${banner}${onPort(component)}. Support for ${which} ${when}.`,
    note: backportNote(component) && 'The distribution in the banner may still supply patches.',
    since,
  });
  return [hit];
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
  check(evidence) {
    const results = evidence.components.map((component) => checkSupport(component, evidence));
    return results.some(Boolean) ? results.flatMap((hits) => hits ?? []) : null;
  },
};
