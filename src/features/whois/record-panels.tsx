import type { ReactNode } from 'react';
import type { WhoisRecord } from '#contract/routes/lookup/whois.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { condense, CONTACT_ROWS, describeRoles } from './contacts.ts';
import { WhoisValue } from './whois-value.tsx';

const TYPE_LABELS = { domain: 'Domain', network: 'Network', as: 'AS' };

export function RegistrationPanel({ record }: { record: WhoisRecord }): ReactNode {
  const { type, resource, range, label, registrar, dates, domainStatus, nameServers } = record;
  const collected = (
    <>
      From {record.source.join(', ')}, <Time value={record.lastSeen} />
    </>
  );
  return (
    <Panel title="Registration" description={collected}>
      <Facts>
        <Fact label={TYPE_LABELS[type]}>
          <ValueLink value={resource} full />
        </Fact>
        {range && <Fact label="Range" mono>{`${range.first} – ${range.last}`}</Fact>}
        {label && <Fact label="Name">{revealHidden(label)}</Fact>}
        {registrar && (
          <Fact label="Registrar">
            <WhoisValue field="registrar" value={registrar} of={resource} />
          </Fact>
        )}
        <Fact label="Registered">
          <Time value={dates.registered} age />
        </Fact>
        <Fact label="Updated">
          <Time value={dates.updated} age />
        </Fact>
        {type === 'domain' && (
          <Fact label="Expires">
            <Time value={dates.expires} age />
          </Fact>
        )}
        <Fact label="Status">{revealHidden(domainStatus?.replaceAll(',', ', ') ?? '')}</Fact>
        {nameServers.length > 0 && (
          <Fact label="Name servers">
            {nameServers.map((server) => (
              <div key={server}>
                <WhoisValue field="nameserver" value={server} of={resource} />
              </div>
            ))}
          </Fact>
        )}
        {record.whoisServer && (
          <Fact label="WHOIS server" mono>
            {revealHidden(record.whoisServer)}
          </Fact>
        )}
      </Facts>
    </Panel>
  );
}

export function ContactsPanel({ record }: { record: WhoisRecord }): ReactNode {
  const rows = CONTACT_ROWS.map((row) => ({ ...row, values: condense(record, row.field) })).filter(
    ({ values }) => values.length > 0,
  );
  return (
    <Panel title="Contacts" description="Redacted values are left out">
      {rows.length === 0 && <p className="text-muted">This record publishes no contact.</p>}
      <Facts>
        {rows.map(({ field, label, pivot, values }) => (
          <Fact key={field} label={label}>
            {values.map(([value, roles]) => (
              <div key={value} className="flex flex-wrap items-baseline justify-between gap-x-3">
                {pivot ? (
                  <WhoisValue field={pivot} value={value} of={record.resource} />
                ) : (
                  revealHidden(value)
                )}
                <span className="text-xs text-muted">{describeRoles(roles)}</span>
              </div>
            ))}
          </Fact>
        ))}
      </Facts>
    </Panel>
  );
}
