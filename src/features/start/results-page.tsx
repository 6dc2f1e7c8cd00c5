import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useCan } from '#src/api/session.ts';
import { type Contact, reachesOut } from '#src/entity/contact.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { shorten } from '#src/ui/text/format.ts';
import { DomainsPanel, HostsPanel } from './domain-panels.tsx';
import { FixesPanel } from './fixes-panel.tsx';
import { NextStep } from './next-step.tsx';
import { OfflineStarts } from './offline-starts.tsx';
import { Waiting } from './parts.tsx';
import { FeedsPanel, ProvidersPanel } from './source-panels.tsx';
import { isWorking, useDiscovery } from './use-discovery.ts';

/** Says why the page shows less than it could. */
function Limits({ contact }: { contact: Contact }): ReactNode {
  const isAdmin = useCan('admin');
  if (contact.level === 'target' && !contact.offline) return null;

  const actions = (
    <div className="flex flex-wrap gap-2">
      {!reachesOut(contact) && <OfflineStarts />}
      {isAdmin && !contact.offline && (
        <ButtonLink to={pages.start('domains')}>See who would be asked</ButtonLink>
      )}
    </div>
  );
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border bg-surface-sunken px-4 py-3">
      <p className="flex-1 basis-64">
        {reachesOut(contact)
          ? 'Only third parties are asked. Certificates, software and mail protection need a look at your own hosts.'
          : 'Nothing leaves this machine, so this page shows only what your own data holds.'}
      </p>
      {actions}
    </div>
  );
}

interface ResultsPageProps {
  title: string;
  crumbs: { label: string }[];
  contact: Contact;
  names: string[];
}

/** Fills in as answers arrive. No panel waits for another. */
export function ResultsPage({ contact, names, ...frame }: ResultsPageProps): ReactNode {
  const [discovery, filling] = useDiscovery();
  const isAsking = reachesOut(contact);
  const add = useCan('analyst') && (
    <ButtonLink icon={Plus} to={pages.start('domains')}>
      Add domains
    </ButtonLink>
  );
  const status = (
    <output>
      {isAsking && discovery.data && isWorking(discovery.data) && (
        <Waiting>Filling in as answers arrive</Waiting>
      )}
    </output>
  );
  const description = (
    <span className="font-mono wrap-anywhere">{shorten(names.join(', '), 160)}</span>
  );

  return (
    <Page {...frame} badges={status} description={description} actions={add}>
      <Limits contact={contact} />
      {isAsking &&
        discovery.data?.withheld.slice(0, 3).map(({ name, reason }) => (
          <Notice key={name} tone="warning">
            Nobody is asked about {name}. {reason}
          </Notice>
        ))}
      <div className="flex gap-4 max-xl:flex-col xl:items-start">
        <div className="flex min-w-0 flex-1 flex-col gap-4">
          <FixesPanel {...filling} />
          <DomainsPanel {...filling} />
          <HostsPanel {...filling} />
        </div>
        {isAsking && (
          <div className="grid items-start gap-4 md:max-xl:grid-cols-2 xl:w-84">
            <ProvidersPanel query={discovery} />
            <FeedsPanel />
          </div>
        )}
      </div>
      <NextStep />
    </Page>
  );
}
