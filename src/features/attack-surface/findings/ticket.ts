import { toast } from 'sonner';
import type { Finding, Fix } from '#contract/routes/attack-surface/findings.ts';
import type { InsightInfo } from '#contract/routes/attack-surface/surfaces.ts';
import { describeFix } from '#contract/terms/findings.ts';
import { api } from '#src/api/client.ts';
import { copyText } from '#src/ui/controls/copy.tsx';
import { capitalize, errorMessage } from '#src/ui/text/format.ts';
import { surfacePage } from '../surface.ts';

const LISTED_FINDINGS = 50;

function describeFinding(finding: Finding): string {
  const { title, certainty, score, knownExploited, fixedIn, evidence } = finding;
  const facts = [
    certainty,
    score !== null && `score ${score}`,
    knownExploited && 'known exploited',
    fixedIn && `fixed in ${fixedIn}`,
  ];
  const lines = evidence.map(({ detail, note, source, lastSeen }) =>
    `  - ${detail.replaceAll('\n', ' ')} (${source}, ${lastSeen.slice(0, 10)}) ${note ?? ''}`.trimEnd(),
  );
  return [`- ${title}: ${facts.filter(Boolean).join(', ')}`, ...lines].join('\n');
}

function writeTicket(fix: Fix, findings: Finding[], insights: InsightInfo[], link: string): string {
  const unlisted = fix.findings - findings.length;
  const remediation = insights.find(({ id }) => id === findings[0]?.insight)?.remediation ?? '';
  return [
    `# ${fix.fix} on ${fix.asset.name}`,
    ...(describeFix(fix) === fix.fix ? [] : [`${describeFix(fix)}.`]),
    ...(fix.reach ? [fix.reach.summary] : []),
    `Priority: ${capitalize(fix.priority)}\nDue: ${fix.dueAt.slice(0, 10)}\nOwner: ${fix.owner ?? 'nobody yet'}`,
    '## Findings',
    findings.map(describeFinding).join('\n') + (unlisted > 0 ? `\n- and ${unlisted} more` : ''),
    '## Remediation',
    remediation,
    `${link}\n`,
  ].join('\n\n');
}

/** Copies a fix as Markdown, with all that its owner needs to act on it. */
export async function copyTicket(vendor: number, fix: Fix): Promise<void> {
  const filters = { asset: fix.asset.name, fix: fix.fix };
  try {
    const [findings, insights] = await Promise.all([
      api('GET /api/v1/attack-surface/findings', { vendor, ...filters, size: LISTED_FINDINGS }),
      api('GET /api/v1/attack-surface/insights', {}),
    ]);
    const link = location.origin + surfacePage(vendor, '/findings', filters);
    await copyText(
      writeTicket(fix, findings.results, insights.results, link),
      'Copied as a ticket',
    );
  } catch (error) {
    toast.error(errorMessage(error));
  }
}
