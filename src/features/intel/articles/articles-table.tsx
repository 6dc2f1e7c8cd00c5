import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Input } from '#contract/routes.ts';
import type { Article } from '#contract/routes/intel/articles.ts';
import { tlpLabel } from '#contract/terms/intel.ts';
import { api } from '#src/api/client.ts';
import { useRead } from '#src/api/hooks.ts';
import { QueryTable } from '#src/entity/tables.tsx';
import { type Column, numberColumn } from '#src/ui/table/columns.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { TagList } from '#src/ui/text/tag.tsx';
import { TlpBadge } from '#src/ui/text/tlp.tsx';
import { Clipped, ProfileLinks, SeenBadge, StatusBadge } from '../marks.tsx';
import { ArticleDate, publishedText } from './article-date.tsx';

const countIndicators = ({ indicators }: Article): number =>
  indicators.reduce((sum, { count }) => sum + count, 0);

function Title({ article }: { article: Article }): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-2">
      <Link
        className="row-link line-clamp-3 py-0.5"
        title={article.title}
        to={pages.article(article.guid)}
      >
        {revealHidden(article.title)}
      </Link>
      {article.tlp !== 'clear' && <TlpBadge tlp={article.tlp} />}
      {article.revoked && <StatusBadge status="revoked" />}
    </span>
  );
}

function columnsWith(seen: Record<string, number> = {}): Column<Article>[] {
  return [
    {
      id: 'title',
      header: 'Title',
      value: (row) => row.title,
      cell: (row) => <Title article={row} />,
      wrap: true,
      sort: 'asc',
    },
    {
      id: 'seen',
      header: 'Seen here',
      value: (row) => seen[row.guid],
      cell: (row) => <SeenBadge seen={seen[row.guid]} total={countIndicators(row)} />,
    },
    numberColumn('indicators', 'Indicators', countIndicators),
    {
      id: 'published',
      header: 'Published',
      value: publishedText,
      cell: (row) => <ArticleDate article={row} />,
      sort: 'desc',
    },
    {
      id: 'publisher',
      header: 'From',
      value: (row) => row.publisher ?? row.source,
      cell: (row) => <Clipped width="max-w-44">{row.publisher ?? row.source}</Clipped>,
    },
    {
      id: 'profiles',
      header: 'Profiles',
      value: (row) => row.profiles.map(({ title }) => title),
      cell: (row) => <ProfileLinks profiles={row.profiles} limit={1} />,
    },
    {
      id: 'tags',
      header: 'Tags',
      value: (row) => row.tags,
      cell: (row) => (
        <TagList tags={row.tags} limit={row.tags.slice(0, 2).join().length > 20 ? 1 : 2} />
      ),
    },
    { id: 'tlp', header: 'TLP', value: (row) => row.tlp && tlpLabel(row.tlp), visible: false },
  ];
}

const MOST_TAG_OPTIONS = 40;

/** All articles, or those that name one profile. */
export function ArticlesTable({
  profile,
  empty,
}: {
  profile?: string;
  empty: ReactNode;
}): ReactNode {
  const seen = useRead('GET /api/v1/articles/seen', {}).data?.results;
  const tags = useRead('GET /api/v1/articles/tags', {}, { enabled: !profile }).data?.results ?? [];
  const options = tags
    .slice(0, MOST_TAG_OPTIONS)
    .map(({ name, count }) => ({ value: name, label: name, count }));
  return (
    <QueryTable
      noun="article"
      queryKey={['articles', profile]}
      load={async ({ filters, ...params }, signal) => {
        const input = {
          ...params,
          ...filters,
          profile,
          values: false,
        } as Input<'GET /pt/v2/articles'>;
        const { articles, totalRecords } = await api('GET /pt/v2/articles', input, signal);
        return { rows: articles, total: totalRecords };
      }}
      columns={columnsWith(seen)}
      rowId={(row) => row.guid}
      sort={{ by: 'published', order: 'desc' }}
      filters={options.length > 0 ? [{ name: 'tag', label: 'Tag', options }] : []}
      empty={empty}
    />
  );
}
