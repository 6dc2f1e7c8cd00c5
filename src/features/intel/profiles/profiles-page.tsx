import { VenetianMask } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Profile } from '#contract/routes/intel/intel-profiles.ts';
import { PROFILE_TYPES } from '#contract/terms/intel.ts';
import { useRead } from '#src/api/hooks.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { RouteTable } from '#src/entity/tables.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, numberColumn, proseColumn } from '#src/ui/table/columns.tsx';
import { capitalize, revealHidden } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { SeenBadge } from '../marks.tsx';

const typeFilter = {
  name: 'type',
  label: 'Type',
  options: PROFILE_TYPES.map((type) => ({ value: type, label: capitalize(type) })),
};

const countIndicators = (row: Profile): number =>
  row.osintIndicatorsCount + row.providerIndicatorsCount;

/** The alias that was searched for leads, so that it is plain why the row is there. */
function aliasesFor({ aliases }: Profile, filter: string): string {
  const matches = (alias: string): number => Number(alias.toLowerCase().includes(filter));
  return aliases.toSorted((a, b) => matches(b) - matches(a)).join(', ');
}

function columnsWith(filter: string, seen: Record<string, number> = {}): Column<Profile>[] {
  return [
    {
      id: 'title',
      header: 'Name',
      value: (row) => row.title,
      sort: 'asc',
      cell: (row) => (
        <Link className="row-link block max-w-72 truncate py-0.5" to={pages.profile(row.id)}>
          {revealHidden(row.title)}
        </Link>
      ),
    },
    { id: 'type', header: 'Type', value: (row) => capitalize(row.type), sort: 'asc' },
    proseColumn('aliases', 'Also known as', (row) => aliasesFor(row, filter), {
      value: (row) => row.aliases,
    }),
    {
      id: 'country',
      header: 'Country',
      value: (row) => row.tags.flatMap(({ label, countryCode }) => (countryCode ? label : [])),
    },
    {
      id: 'seen',
      header: 'Seen here',
      value: (row) => seen[row.id],
      cell: (row) => <SeenBadge seen={seen[row.id]} total={countIndicators(row)} />,
    },
    numberColumn('indicators', 'Indicators', countIndicators, { sort: undefined }),
    numberColumn('articleCount', 'Articles', (row) => row.articleCount),
  ];
}

export function ProfilesPage(): ReactNode {
  const seen = useRead('GET /api/v1/profiles/seen', {}).data?.results;
  const [params] = useUrlState();
  return (
    <Page
      title="Profiles"
      crumbs={[{ label: 'Intelligence' }]}
      description="Actors, tools and backdoors, each merged from every source that knows it. Filter by name or alias."
    >
      <RouteTable
        route="GET /pt/v2/intel-profiles"
        input={{}}
        noun="profile"
        columns={columnsWith(params.get('filter')?.toLowerCase() ?? '', seen)}
        rowId={(row) => row.id}
        sort={{ by: 'articleCount', order: 'desc' }}
        filters={[typeFilter]}
        empty={
          <State icon={VenetianMask} title="No profiles yet" action={<ImportButton />}>
            Import MITRE ATT&CK, a MISP galaxy, or a report that names an actor.
          </State>
        }
      />
    </Page>
  );
}
