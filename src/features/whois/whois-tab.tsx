import type { ReactNode } from 'react';
import type { NotRegistered, WhoisRecord } from '#contract/routes/lookup/whois.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { describeRange, useTimeRange } from '#src/entity/lookup/time-range.ts';
import type { Subject } from '#src/entity/value/target.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Code } from '#src/ui/controls/copy.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded, Skeleton, State } from '#src/ui/layout/states.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { History } from './history.tsx';
import { useNotRegistered, useVersions } from './queries.ts';
import { ContactsPanel, RegistrationPanel } from './record-panels.tsx';
import { type Version, versionsDuring } from './versions.ts';

function RawReplies({ versions }: { versions: Version[] }): ReactNode {
  return (
    <Section title="Raw replies">
      {versions.map(({ rawText, lastSeen, source, number }) => (
        <details key={number}>
          <summary className="w-fit cursor-pointer py-0.5">
            Version {number}
            <span className="text-muted">
              {' '}
              from {source.join(', ')}, <Time value={lastSeen} />
            </span>
          </summary>
          <div className="mt-2">
            <Code label="the raw reply">{rawText.trim()}</Code>
          </div>
        </details>
      ))}
    </Section>
  );
}

function NoMatch({ domain, lastSeen, source }: NotRegistered): ReactNode {
  return (
    <>
      The registry had no record of {domain} on <Time value={lastSeen} precision="day" /> (from{' '}
      {source.join(', ')}).
    </>
  );
}

interface VersionsProps {
  records: WhoisRecord[];
  notRegistered: NotRegistered | undefined;
}

function Versions({ records, notRegistered }: VersionsProps): ReactNode {
  const [range, setRange] = useTimeRange();
  const versions = versionsDuring(records, range);
  const [latest] = versions;
  if (!latest && records.length > 0) {
    const action = <Button onClick={() => setRange({})}>Show all time</Button>;
    return (
      <State kind="no-match" title="Every stored registration is from a later time" action={action}>
        {describeRange(range)}
      </State>
    );
  }
  if (!latest && notRegistered) {
    return (
      <State title="Not registered">
        <NoMatch {...notRegistered} /> Monitor it to hear when someone registers it.
      </State>
    );
  }
  if (!latest) {
    return (
      <State title="No registration is stored for this" action={<ImportButton />}>
        That does not mean that it is unregistered. Import the output of <code>whois</code>, or an
        RDAP reply, to see who holds it and since when.
      </State>
    );
  }
  return (
    <div className="flex flex-col gap-6">
      {notRegistered && (
        <Notice tone="warning">
          Not registered any more. <NoMatch {...notRegistered} /> The record below is from before.
        </Notice>
      )}
      {latest.partial && (
        <Notice tone="warning">
          Partial record: only the registry answered. Contacts may be missing, or from an earlier
          reply.
        </Notice>
      )}
      <div className="grid gap-4 xl:grid-cols-[5fr_7fr]">
        <RegistrationPanel record={latest} />
        <ContactsPanel record={latest} />
      </div>
      {versions.length > 1 && <History versions={versions} />}
      <RawReplies versions={versions} />
    </div>
  );
}

export function WhoisTab({ subject }: { subject: Subject }): ReactNode {
  const notRegistered = useNotRegistered(subject.text);
  return (
    <Loaded query={useVersions(subject.text)} skeleton={<Skeleton className="h-72" />}>
      {(records) => <Versions records={records} notRegistered={notRegistered} />}
    </Loaded>
  );
}
