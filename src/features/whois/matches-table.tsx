import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { WhoisMatch } from '#contract/routes/lookup/whois.ts';
import {
  REGISTRATION_FIELD_LABELS,
  REGISTRATION_FIELDS,
  type RegistrationSearchField,
} from '#contract/terms/registration.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import type { Subject } from '#src/entity/value/target.ts';
import { sourceColumn } from '#src/entity/value/value-columns.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { WhoisValue } from './whois-value.tsx';

const PAST = <Badge title="A later record no longer has this value">Past</Badge>;

const resourceColumn: Column<WhoisMatch> = {
  id: 'domain',
  header: 'Domain or network',
  value: (row) => row.resource,
  cell: ({ resource, current }) => (
    <ValueLink value={resource} to={pages.lookup(resource, 'whois')} mark={!current && PAST} />
  ),
  sort: 'asc',
};

const matchColumn: Column<WhoisMatch> = {
  id: 'match',
  header: 'Found in',
  value: (row) => [...new Set(row.matches.map(({ field }) => REGISTRATION_FIELD_LABELS[field]))],
};

/** One above the other, so that the table fits a laptop. They are exported apart. */
const registrantColumn: Column<WhoisMatch> = {
  id: 'registrant',
  header: 'Registrant',
  cell({ organization, contactEmail }) {
    if (!organization && !contactEmail) return <Absent />;
    return (
      <span className="flex flex-col items-start py-1 in-data-tight:py-0">
        {organization && <WhoisValue field="organization" value={organization} />}
        {contactEmail && <WhoisValue field="email" value={contactEmail} />}
      </span>
    );
  },
};

const detailColumns: Column<WhoisMatch>[] = [
  timeColumn('registered', 'Registered', ({ dates }) => dates.registered, {
    precision: 'day',
    sort: undefined,
  }),
  registrantColumn,
  { id: 'organization', header: 'Organization', value: (row) => row.organization, visible: false },
  { id: 'email', header: 'E-mail', value: (row) => row.contactEmail, visible: false },
  { id: 'registrar', header: 'Registrar', value: (row) => row.registrar, visible: false },
  { id: 'nameServers', header: 'Name servers', value: (row) => row.nameServers, visible: false },
  { id: 'current', header: 'Current', value: (row) => row.current, visible: false },
  timeColumn('lastSeen', 'Last seen', (row) => row.lastSeen, { precision: 'day' }),
  sourceColumn(),
];
const fieldColumns = [resourceColumn, ...detailColumns];
const keywordColumns = [resourceColumn, matchColumn, ...detailColumns];

export function WhoisMatches(input: { field: RegistrationSearchField; query: string }): ReactNode {
  return (
    <RouteTable
      route="GET /pt/v2/whois/search"
      input={input}
      noun="registration"
      label={`Registrations with ${input.query}`}
      columns={input.field === 'keyword' ? keywordColumns : fieldColumns}
      rowId={(row) => row.resource}
      rowValue={(row) => row.resource}
      sort={{ by: 'lastSeen', order: 'desc' }}
      timeRange
      empty={
        <State
          kind="nothing-found"
          title="No stored registration has this"
          action={<ImportButton />}
        >
          Only the WHOIS and RDAP replies in this workspace were searched, past and present. Import
          more of them to widen the search.
        </State>
      }
    />
  );
}

/** The search page narrows a keyword to one field through the address. */
export function WhoisMatchesTab({ subject }: { subject: Subject }): ReactNode {
  const [params] = useUrlState();
  const asked = REGISTRATION_FIELDS.find((field) => field === params.get('field'));
  const field = subject.type === 'email' ? 'email' : (asked ?? 'keyword');
  return <WhoisMatches field={field} query={subject.text} />;
}
