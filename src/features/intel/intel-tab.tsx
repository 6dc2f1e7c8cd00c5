import type { ReactNode } from 'react';
import type { MalwareItem, MentionRow } from '#contract/routes/intel/reputation.ts';
import { type MentionWay, tlpLabel } from '#contract/terms/intel.ts';
import { useRead } from '#src/api/hooks.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { ListTable, RouteTable } from '#src/entity/tables.tsx';
import type { Subject } from '#src/entity/value/target.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { TlpBadge } from '#src/ui/text/tlp.tsx';
import { ArticleDate } from './articles/article-date.tsx';
import { ArticleLinks, Clipped, ProfileLinks, StatusBadge } from './marks.tsx';
import { describeRole, passageColumn, RoleButton } from './roles.tsx';

const WAY_LABELS: Record<MentionWay, string> = {
  exact: 'Itself',
  host: 'Its host',
  parent: 'Parent domain',
  block: 'Its block',
  address: 'Its address',
  url: 'A URL on it',
};

const RELATION_LABELS: Record<MalwareItem['relation'], string> = {
  itself: 'This sample',
  served: 'Served from here',
  'same report': 'Named in the same report',
};

function NamedAs({ row }: { row: MentionRow }): ReactNode {
  return (
    <span className="flex flex-col items-start py-1.5 whitespace-nowrap">
      <span className="flex items-center gap-2">
        {WAY_LABELS[row.how]}
        {row.status !== 'context' && <StatusBadge status={row.status} discount={row.discount} />}
      </span>
      {row.how !== 'exact' && <ValueLink value={row.value} />}
    </span>
  );
}

function Role({ row }: { row: MentionRow }): ReactNode {
  const { role, article, value } = row;
  const other = role === 'context' ? 'indicator' : 'context';
  return (
    <span className="flex items-center justify-between gap-2 py-1.5 whitespace-nowrap">
      <span>
        {capitalize(role)}
        {role === 'context' && <span className="block text-muted">{describeRole(row)}</span>}
      </span>
      <RoleButton compact guid={article.guid} values={[value]} to={other} />
    </span>
  );
}

function noteColumn<Row extends { note: string }>(): Column<Row> {
  return {
    id: 'note',
    header: 'Note',
    value: (row) => row.note,
    cell: (row) => <Clipped width="max-w-56">{row.note}</Clipped>,
  };
}

const mentionColumns: Column<MentionRow>[] = [
  {
    id: 'article',
    header: 'Article',
    value: (row) => row.article.title,
    cell: (row) => (
      <span className="flex items-center gap-2">
        <ArticleLinks articles={[row.article]} />
        {row.tlp !== 'clear' && <TlpBadge tlp={row.tlp} />}
      </span>
    ),
  },
  {
    id: 'how',
    header: 'Names',
    value: (row) => row.value,
    cell: (row) => <NamedAs row={row} />,
    sort: 'asc',
  },
  { id: 'role', header: 'Role', value: (row) => row.role, cell: (row) => <Role row={row} /> },
  passageColumn(),
  {
    id: 'profiles',
    header: 'Profiles',
    value: (row) => row.profiles.map(({ title }) => title),
    cell: (row) => <ProfileLinks profiles={row.profiles} />,
    visible: (page) => page.some((row) => row.profiles.length > 0),
  },
  timeColumn('date', 'Reported', (row) => row.date, {
    cell: ({ date, datePrecision }) => (
      <ArticleDate article={{ publishedAt: date, datePrecision }} />
    ),
  }),
  { id: 'source', header: 'From', value: (row) => row.publisher ?? row.source },
  { id: 'tlp', header: 'TLP', value: (row) => row.tlp && tlpLabel(row.tlp), visible: false },
];

const malwareColumns: Column<MalwareItem>[] = [
  {
    id: 'sample',
    header: 'Sample',
    value: (row) => row.sample,
    cell: (row) => <ValueLink value={row.sample} />,
  },
  { id: 'relation', header: 'Tie', value: (row) => RELATION_LABELS[row.relation], sort: 'asc' },
  noteColumn(),
  timeColumn('date', 'Reported', (row) => row.collectionDate, { precision: 'day' }),
  {
    id: 'article',
    header: 'Article',
    value: (row) => row.article.title,
    cell: (row) => <ArticleLinks articles={[row.article]} />,
  },
  { id: 'tlp', header: 'TLP', value: (row) => row.tlp && tlpLabel(row.tlp), visible: false },
];

function NotNamed({ query }: { query: string }): ReactNode {
  const checked = useRead('GET /api/v1/mentions', { query }).data?.checked ?? [];
  if (checked.length > 0) {
    return (
      <State kind="nothing-found" title="No intelligence names this">
        Searched: {checked.join(', ')}.
      </State>
    );
  }
  return (
    <State
      kind="not-checked"
      title="There is no intelligence to search"
      action={<ImportButton>Import a report</ImportButton>}
    >
      Import reports, feeds or lists of indicators.
    </State>
  );
}

function Malware({ query }: { query: string }): ReactNode {
  const malware = useRead('GET /pt/v2/enrichment/malware', { query });
  if (!malware.error && !malware.data?.results.length && !malware.data?.partial) return null;
  return (
    <Section title="Malware">
      {malware.data?.partial && (
        <Notice tone="warning">
          This list is partial: it leaves out the hashes of very large reports, and reads only 200
          URLs of a host.
        </Notice>
      )}
      <ListTable
        name="malware"
        noun="sample"
        rows={malware.data?.results}
        query={malware}
        columns={malwareColumns}
        rowId={(row) => `${row.sample} ${row.article.guid}`}
        rowValue={(row) => row.sample}
        sort={{ by: 'date', order: 'desc' }}
      />
    </Section>
  );
}

export function IntelTab({ subject: { text: query, type } }: { subject: Subject }): ReactNode {
  return (
    <>
      <RouteTable
        route="GET /api/v1/mentions"
        input={{ query }}
        noun="mention"
        label={`Articles that name ${query}`}
        columns={mentionColumns}
        rowId={(row) => `${row.id} ${row.how}`}
        sort={{ by: 'how', order: 'asc' }}
        empty={<NotNamed query={query} />}
      />
      {type !== 'hash' && <Malware query={query} />}
    </>
  );
}
