import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useCan } from '#src/api/session.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Code } from '#src/ui/controls/copy.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { Step } from '#src/ui/layout/step.tsx';
import { assetsCheckedForCves, type Summary } from './surface.ts';

/** Says which of the steps is still to do, since without it the counts look better than they are. */
export function MissingData({ summary }: { summary: Summary }): ReactNode {
  if (assetsCheckedForCves(summary) > 0) return null;
  const need = summary.scannedAt
    ? 'That needs CVE records from NVD or the CVE list, and a scan that shows software versions.'
    : 'No scan of these assets has been imported.';
  return (
    <Notice tone="warning" action={<ImportButton />}>
      CVEs have not been checked. {need}
    </Notice>
  );
}

/** Stands in for a surface of which nothing could be checked yet. */
export function GettingStarted({ summary }: { summary: Summary }): ReactNode {
  const vendor = summary.id || undefined;
  const addDomain = useCan('analyst') && (
    <ButtonLink variant="primary" icon={Plus} to={pages.addSeed(vendor)}>
      Add a domain
    </ButtonLink>
  );
  return (
    <Panel
      title="Nothing has been checked yet"
      description="Three steps lead to a ranked list of fixes"
      flush
    >
      <ol className="divide-y">
        <Step
          number={1}
          title={vendor ? `Say what belongs to ${summary.name}` : 'Say what is yours'}
          done={summary.assets > 0}
          action={addDomain}
        >
          <p>
            Hosts beneath a domain that you add are approved as they appear in your data. Only
            approved assets are checked.
          </p>
        </Step>
        <Step number={2} title="Import a scan" action={<ImportButton>Import a scan</ImportButton>}>
          <p>Spoor reads nmap, httpx, nuclei, Nessus and more. Scan only what you may.</p>
          <Code label="the command">nmap -sV -oX scan.xml www.example.com</Code>
        </Step>
        <Step
          number={3}
          title="Import CVE data"
          action={<ImportButton>Import CVE data</ImportButton>}
        >
          <p>
            NVD records say which versions are affected. CISA KEV and EPSS say which flaws attackers
            use.
          </p>
        </Step>
      </ol>
    </Panel>
  );
}
