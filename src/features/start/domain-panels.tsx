import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { OwnDomain, OwnHost } from '#contract/routes/attack-surface/start.ts';
import { EXPIRY_WARNING_DAYS } from '#contract/terms/findings.ts';
import { DAY_MS } from '#contract/time.ts';
import { useRead } from '#src/api/hooks.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { PanelNote, SeeAll, Waiting } from '#src/ui/layout/panel-parts.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';
import { formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { BriefTable, Unknown } from './parts.tsx';
import type { Filling } from './use-discovery.ts';

const ROUTE = 'GET /api/v1/attack-surface/domains';
const SOFTWARE_NAMED = 3;

const MAIL_RECORDS: Record<NonNullable<OwnDomain['spf']>, [label: string, Tone]> = {
  strict: ['In place', 'success'],
  weak: ['Too weak', 'warning'],
  missing: ['Missing', 'danger'],
};

const daysUntil = (time: string): number => (Date.parse(time) - Date.now()) / DAY_MS;

function Expiry({ time }: { time: string }): ReactNode {
  const daysLeft = daysUntil(time);
  const day = <Time value={time} precision="day" />;
  if (daysLeft < 0) return <Badge tone="danger">Expired {day}</Badge>;
  return daysLeft <= EXPIRY_WARNING_DAYS ? (
    <Badge tone="warning">Expires {day}</Badge>
  ) : (
    <>Until {day}</>
  );
}

function firstOf(items: string[], count: number): string {
  const more = items.length > count ? ` +${items.length - count}` : '';
  return revealHidden(items.slice(0, count).join(', ')) + more;
}

export function DomainsPanel({ poll, awaits }: Filling): ReactNode {
  const query = useRead(ROUTE, {}, { poll });
  const { total = 0, results = [] } = query.data?.domains ?? {};
  if (query.data && total === 0) return null;

  function registration({ registered, expiresAt }: OwnDomain): ReactNode {
    if (registered === false) return <Badge tone="danger">Not registered</Badge>;
    if (expiresAt) return <Expiry time={expiresAt} />;
    return registered ? 'No date published' : <Unknown isAwaited={awaits('rdap')} />;
  }
  function mail(state: OwnDomain['spf']): ReactNode {
    if (!state) return <Unknown isAwaited={awaits('live-dns')} />;
    const [label, tone] = MAIL_RECORDS[state];
    return <Badge tone={tone}>{label}</Badge>;
  }

  const all = total > results.length && (
    <SeeAll to={pages.inventory()}>All {formatNumber(total)}</SeeAll>
  );
  return (
    <Panel
      title="Expiry and mail protection"
      description="SPF and DMARC stop others from sending mail in your name"
      actions={all}
      flush
    >
      <Loaded query={query}>
        {() => (
          <BriefTable
            label="Domains"
            rows={results}
            columns={[
              ['Domain', ({ name }) => <ValueLink value={name} />],
              ['Registration', registration],
              ['SPF', ({ spf }) => mail(spf)],
              ['DMARC', ({ dmarc }) => mail(dmarc)],
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function HostsPanel({ poll, awaits }: Filling): ReactNode {
  const query = useRead(ROUTE, {}, { poll });
  const { total = 0, results = [] } = query.data?.hosts ?? {};
  const unseen = (provider: string): ReactNode => (
    <Unknown isAwaited={awaits(provider)} text="Not seen" />
  );

  function address({ addresses }: OwnHost): ReactNode {
    return addresses.length > 0 ? (
      <span className="font-mono">{firstOf(addresses, 1)}</span>
    ) : (
      unseen('live-dns')
    );
  }
  function certificate({ certificate: presented }: OwnHost): ReactNode {
    if (!presented) return unseen('live-tls');
    return (
      <>
        {presented.expiresAt ? <Expiry time={presented.expiresAt} /> : 'No date seen'}
        <span className="block truncate text-xs text-muted">
          {revealHidden(presented.issuer ?? '')}
        </span>
      </>
    );
  }
  function software(host: OwnHost): ReactNode {
    return host.software.length > 0 ? firstOf(host.software, SOFTWARE_NAMED) : unseen('live-page');
  }

  const all = (
    <SeeAll to={pages.inventory()}>
      {total > results.length ? `All ${formatNumber(total)}` : 'Inventory'}
    </SeeAll>
  );
  return (
    <Panel
      title="Hosts"
      description={total > 0 && `${formatNumber(total)} found`}
      actions={all}
      flush
    >
      <Loaded query={query}>
        {() =>
          total === 0 ? (
            <PanelNote>
              {awaits() ? (
                <Waiting>Looking for hosts…</Waiting>
              ) : (
                'No host that faces the internet is approved.'
              )}
            </PanelNote>
          ) : (
            <BriefTable
              label="Hosts"
              rows={results}
              columns={[
                ['Host', ({ name }) => <ValueLink value={name} />],
                ['Address', address],
                ['Certificate', certificate],
                ['Software', software],
              ]}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}
