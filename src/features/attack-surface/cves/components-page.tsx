import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ComponentRow } from '#contract/routes/attack-surface/attack-surface.ts';
import type { Priority } from '#contract/terms/findings.ts';
import { api } from '#src/api/client.ts';
import { QueryTable } from '#src/entity/tables.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { type Column, numberColumn } from '#src/ui/table/columns.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import { CountLink, ExploitedBadge } from '../badges.tsx';
import { exploitedColumn } from '../columns.tsx';
import { SurfacePage } from '../surface-page.tsx';
import { REFRESH_MS, type Summary, surfacePage } from '../surface.ts';
import { NoCves, priorityScoreColumn } from './cves-page.tsx';
import { UnknownProducts, UnknownVersions } from './unknown-versions.tsx';

const ROUTE = 'GET /pt/v2/attack-surface/vuln-intel/third-party/:vendor/components';

function columnsOf(vendor: number): Column<ComponentRow>[] {
  const linkTo = ({ name }: ComponentRow): string =>
    surfacePage(vendor, '/fixes', { component: name });
  return [
    {
      id: 'name',
      header: 'Component',
      sort: 'asc',
      value: ({ name }) => name,
      cell: (row) => (
        <span className="flex items-center gap-2">
          <Link className="row-link" to={linkTo(row)}>
            {revealHidden(row.name)}
          </Link>
          {row.knownExploited && <ExploitedBadge />}
        </span>
      ),
    },
    { id: 'type', header: 'Category', value: ({ type }) => type },
    {
      id: 'severity',
      header: 'Priority',
      value: ({ severity }) => severity,
      cell: ({ severity }) => <SeverityBadge severity={severity.toLowerCase() as Priority} />,
    },
    { ...priorityScoreColumn, header: 'Worst CVE' },
    exploitedColumn,
    numberColumn('count', 'Assets', ({ count }) => count, {
      cell: (row) => <CountLink count={row.count} to={linkTo(row)} />,
    }),
  ];
}

function Components({ summary }: { summary: Summary }): ReactNode {
  const vendor = summary.id;
  const vulnerable = (
    <QueryTable
      queryKey={['components', vendor]}
      load={async ({ page, size, sort, order, filter }, signal) => {
        const reply = await api(
          ROUTE,
          { vendor, page, size, order, filter, sort: sort as 'name' },
          signal,
        );
        return { rows: reply.vulnerableComponents, total: reply.totalCount };
      }}
      poll={REFRESH_MS}
      noun="component"
      columns={columnsOf(vendor)}
      rowId={({ name }) => name}
      sort={{ by: 'priorityScore', order: 'desc' }}
      empty={<NoCves summary={summary} />}
    />
  );
  const tabs = [
    { id: 'vulnerable', label: 'Vulnerable', content: vulnerable },
    {
      id: 'verify',
      label: 'Verify version',
      count: summary.unknownVersions,
      content: <UnknownVersions vendor={vendor} />,
    },
    {
      id: 'unchecked',
      label: 'Not checked',
      count: summary.unknownProducts,
      content: <UnknownProducts vendor={vendor} />,
    },
  ];
  return <Tabs label="Components" tabs={tabs} />;
}

export function ComponentsPage(): ReactNode {
  return (
    <SurfacePage title="Components">{(summary) => <Components summary={summary} />}</SurfacePage>
  );
}
