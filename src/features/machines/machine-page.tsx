import { Pencil, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import { useRead } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { useContributions } from '#src/entity/feature.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { readSubject } from '#src/entity/value/target.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { LabelDialog } from './label-dialog.tsx';
import { LeasesTab, SeveralHolders } from './leases.tsx';
import { MachineMatches } from './machine-matches.tsx';
import { NoLogs } from './no-logs.tsx';
import { TimelineTab } from './timeline-tab.tsx';

type Machine = Output<'GET /api/v1/machines/:address'>;

const CRUMBS = [{ label: 'Your network' }, { label: 'Machines', to: pages.machines() }];

const lookupOf = (address: string): string => pages.lookup(address, 'resolutions');

function Identity({ machine }: { machine: Machine }): ReactNode {
  const { address, hostName, mac, owner, firstSeen, lastSeen } = machine;
  return (
    <Facts layout="row">
      <Fact label="Address">
        <span className="-mt-0.5 block">
          <ValueLink value={address} to={lookupOf(address)} />
        </span>
      </Fact>
      <Fact label="Host name">{hostName && revealHidden(hostName)}</Fact>
      <Fact label="Hardware address" mono>
        {mac}
      </Fact>
      <Fact label="Owner">{owner && revealHidden(owner)}</Fact>
      <Fact label="First seen">
        <Time value={firstSeen} />
      </Fact>
      <Fact label="Last seen">
        <Time value={lastSeen} age />
      </Fact>
    </Facts>
  );
}

function NotSeen({ machine: { address, sensors } }: { machine: Machine }): ReactNode {
  if (!sensors.some(({ contacts }) => contacts)) {
    return (
      <NoLogs>A machine’s page is made from logs of sensors that keep which machine asked.</NoLogs>
    );
  }
  return (
    <State kind="nothing-found" title="No sensor has seen this machine">
      Searched: {sensors.map(({ name }) => name).join(', ')}. Other machines may still have dealt
      with {address}, which its lookup shows.
    </State>
  );
}

function Evidence({ machine: { address, leases } }: { machine: Machine }): ReactNode {
  const Contacts = useContributions('lookupTabs').find(({ id }) => id === 'contacts')?.Content;
  const tabs = [
    { id: 'timeline', label: 'Timeline', content: <TimelineTab address={address} /> },
    {
      id: 'contacts',
      label: 'Contacts',
      content: Contacts && <Contacts subject={readSubject(address)} />,
    },
    {
      id: 'leases',
      label: 'DHCP leases',
      count: leases.length,
      content: <LeasesTab address={address} leases={leases} />,
    },
  ];
  return (
    <>
      <SeveralHolders address={address} leases={leases} />
      <MachineMatches address={address} />
      <Tabs label="Evidence" tabs={tabs} />
    </>
  );
}

function LoadedMachine({ machine, at }: { machine: Machine; at: string | undefined }): ReactNode {
  const { address, name, firstSeen } = machine;
  const showDialog = useDialog();
  const edit = (): void =>
    showDialog((close) => <LabelDialog machine={machine} at={at} onClose={close} />);
  const actions = (
    <>
      <TimeRangePicker />
      <ButtonLink icon={Search} to={lookupOf(address)}>
        Look up address
      </ButtonLink>
      <Button icon={Pencil} disabledReason={useDenied('analyst')} onClick={edit}>
        Edit label and owner
      </Button>
    </>
  );
  return (
    <Page
      title={revealHidden(name ?? address)}
      heading={name ? undefined : <span className="font-mono">{address}</span>}
      crumbs={CRUMBS}
      actions={actions}
    >
      <Identity machine={machine} />
      {firstSeen ? <Evidence machine={machine} /> : <NotSeen machine={machine} />}
    </Page>
  );
}

function MachineAt({ address }: { address: string }): ReactNode {
  const [params] = useUrlState();
  const [range] = useTimeRange();
  const at = range.end ?? params.get('at') ?? undefined;
  const query = useRead('GET /api/v1/machines/:address', { address, at }, { keepPrevious: true });
  return (
    <LoadedPage query={query} title="Machine" crumbs={CRUMBS}>
      {(machine) => <LoadedMachine machine={machine} at={at} />}
    </LoadedPage>
  );
}

/** Zooming keeps the last replies on screen, but another machine must never show them. */
export function MachinePage(): ReactNode {
  const { address = '' } = useParams();
  return <MachineAt key={address} address={address} />;
}
