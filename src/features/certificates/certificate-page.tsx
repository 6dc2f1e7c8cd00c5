import type { ReactNode } from 'react';
import type { CertificateRecord } from '#contract/routes/lookup/certificates.ts';
import { useRead } from '#src/api/hooks.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { type Subject, toTarget } from '#src/entity/value/target.ts';
import { ValueButtons } from '#src/entity/value/value-buttons.tsx';
import { ValueTags } from '#src/entity/value/value-tags.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { OverallVerdictBadge } from '#src/ui/text/verdict.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { IdentityPanel, NamesPanel, PartyPanel } from './detail-panels.tsx';
import { ServersSection } from './servers-section.tsx';
import { CertificateBadges, titleOf } from './summary.tsx';
import { NoCertificate } from './tables.tsx';

const CRUMBS = [{ label: 'Lookup' }, { label: 'Certificate' }];
const LONGEST_TITLE = 80;

/** Any hash of the certificate gives the same verdict and tags. */
function Judgement({ hash }: { hash: string }): ReactNode {
  const { data } = useRead('GET /pt/v2/enrichment', { query: hash, subdomains: false });
  const reputation = useRead('GET /pt/v2/reputation', { query: hash }).data;
  if (!data || !reputation) return null;
  return (
    <>
      <Fact label="Verdict">
        <OverallVerdictBadge verdict={reputation.verdict} />
      </Fact>
      <Fact label="Tags">
        <ValueTags value={hash} tags={data.tags} />
      </Fact>
    </>
  );
}

interface DetailsProps {
  record: CertificateRecord;
  /** The hash to show tags for, unless the page around it does. */
  hash?: string | null;
}

function Details({ record, hash }: DetailsProps): ReactNode {
  return (
    <>
      <Facts layout="row">
        <Fact label="Valid from">
          <Time value={record.notBefore} />
        </Fact>
        <Fact label="Valid until">
          <Time value={record.notAfter} age />
        </Fact>
        <Fact label="First seen">
          <Time value={record.firstSeen} />
        </Fact>
        <Fact label="Last seen">
          <Time value={record.lastSeen} age />
        </Fact>
        <Fact label="Described by">{record.source.join(', ')}</Fact>
        {hash && <Judgement hash={hash} />}
      </Facts>
      <div className="grid gap-4 lg:grid-cols-2">
        <PartyPanel record={record} party="subject" />
        <PartyPanel record={record} party="issuer" />
        <NamesPanel record={record} />
        <IdentityPanel record={record} />
      </div>
      <ServersSection id={record.id} />
    </>
  );
}

export function CertificatePage(): ReactNode {
  const [params] = useUrlState();
  const certificate = useRead('GET /pt/v2/ssl-certificate', { query: params.get('value') ?? '' });
  return (
    <LoadedPage query={certificate} title="Certificate" crumbs={CRUMBS.slice(0, 1)}>
      {(record) => (
        <Page
          title={titleOf(record, LONGEST_TITLE)}
          crumbs={CRUMBS}
          badges={<CertificateBadges record={record} />}
          actions={
            <>
              <TimeRangePicker />
              <ValueButtons
                targets={[toTarget(record.sha1 ?? record.id, 'certificate')]}
                withTag={false}
              />
            </>
          }
        >
          <Details record={record} hash={record.sha1 ?? record.sha256} />
        </Page>
      )}
    </LoadedPage>
  );
}

/** Most hashes are of files, so a hash that is no certificate's is not a failure. */
export function CertificateTab({ subject }: { subject: Subject }): ReactNode {
  const input = { query: subject.text, field: 'fingerprint', size: 1 } as const;
  const search = useRead('GET /pt/v2/ssl-certificate/search', input);
  return (
    <Loaded query={search} skeleton={<Skeleton className="h-72" />}>
      {({ results: [record] }) =>
        record ? (
          <Details record={record} />
        ) : (
          <NoCertificate title="No stored certificate has this hash" />
        )
      }
    </Loaded>
  );
}
