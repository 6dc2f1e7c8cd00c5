import type { Insight } from './insight.ts';

export const namedInIntelligence: Insight = {
  id: 901,
  name: 'Assets named in threat intelligence',
  priority: 'high',
  description:
    'A report or a feed lists this asset as an **indicator**. It may be compromised and ' +
    'serving an attacker, or be named only as a target. Either way, others who use that ' +
    'list may be blocking it.',
  remediation:
    '1. Read the report to learn why the asset is in it.\n' +
    '2. If it was abused, treat that as an incident.\n' +
    '3. Ask the publisher to remove it, then mark the finding fixed.',
  needs: 'threat reports or indicator feeds',
  check: ({ mentions }) =>
    mentions?.map((mention) => ({
      subject: `intelligence:${mention.title}`,
      title: `Named in ${mention.title}`,
      fix: 'Find out why it is listed as an indicator',
      certainty: 'potential',
      seen: mention,
      detail: `Listed as an indicator in ${mention.title}`,
    })) ?? null,
};
