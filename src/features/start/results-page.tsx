import { clsx } from 'clsx';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useCan } from '#src/api/session.ts';
import { type Contact, reachesOut } from '#src/entity/contact.ts';
import { useContributions } from '#src/entity/feature.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Boundary } from '#src/ui/layout/boundary.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { Waiting } from '#src/ui/layout/panel-parts.tsx';
import { shorten } from '#src/ui/text/format.ts';
import { DomainsPanel, HostsPanel } from './domain-panels.tsx';
import { FixesPanel } from './fixes-panel.tsx';
import { NextStep } from './next-step.tsx';
import { OfflineStarts } from './offline-starts.tsx';
import { FeedsPanel, ProvidersPanel } from './source-panels.tsx';
import { type Discovery, isWorking, useDiscovery } from './use-discovery.ts';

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

/** On a phone the list of providers is far down, so a gap is also named by the title. */
function Status(discovery: Discovery): ReactNode {
  const failed = discovery.providers.filter((provider) => provider.failed > 0);
  return (
    <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
      {isWorking(discovery) && <Waiting>Filling in as answers arrive</Waiting>}
      {failed.length > 0 && (
        <span className="text-warning">
          Answers are missing from {failed.map(({ label }) => label).join(', ')}
        </span>
      )}
    </span>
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
  const panels = useContributions('startPanels');
  const isAsking = reachesOut(contact);
  const add = useCan('analyst') && (
    <ButtonLink icon={Plus} to={pages.start('domains')}>
      Add domains
    </ButtonLink>
  );
  const status = <output>{isAsking && discovery.data && <Status {...discovery.data} />}</output>;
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
      <div
        className={clsx(
          'grid grid-cols-1 items-start gap-4',
          isAsking && 'xl:grid-cols-[minmax(0,1fr)_21rem] xl:grid-rows-[auto_1fr]',
        )}
      >
        <div className="flex flex-col gap-4">
          <FixesPanel {...filling} />
          <DomainsPanel {...filling} />
          <HostsPanel {...filling} />
          {panels.map(({ Content }, index) => (
            <Boundary key={index}>
              <Content />
            </Boundary>
          ))}
        </div>
        {isAsking && (
          <div className="grid grid-cols-1 items-start gap-4 md:max-xl:grid-cols-2 xl:row-span-2">
            <ProvidersPanel query={discovery} />
            <FeedsPanel />
          </div>
        )}
        <NextStep />
      </div>
    </Page>
  );
}
