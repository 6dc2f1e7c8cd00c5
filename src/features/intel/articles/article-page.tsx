import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { pages, withQuery } from '#contract/pages.ts';
import type { Article } from '#contract/routes/intel/articles.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { TagEditor } from '#src/ui/controls/tag-editor.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { TagList } from '#src/ui/text/tag.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { TlpBadge } from '#src/ui/text/tlp.tsx';
import { ProfileLinks, StatusBadge } from '../marks.tsx';
import { whilePending } from '../queries.ts';
import { RoleButton } from '../roles.tsx';
import { ArticleActions } from './article-actions.tsx';
import { ArticleDate } from './article-date.tsx';
import { ContextTable } from './context-table.tsx';
import { CoveragePanel } from './coverage-panel.tsx';
import { Description } from './description.tsx';
import { indicatorFilters, indicatorTable } from './indicator-table.tsx';

const crumbs = [{ label: 'Intelligence' }, { label: 'Articles', to: pages.articles() }];

/** The publisher's tags are fixed; the team's own stand beside them. */
function ArticleTags({ article: { guid, title, tags, ownTags } }: { article: Article }): ReactNode {
  const add = useEdit('POST /api/v1/articles/:guid/tags');
  const remove = useEdit('DELETE /api/v1/articles/:guid/tags');
  const canEdit = useCan('analyst');
  const published = tags.filter((tag) => !ownTags.includes(tag));
  return (
    <span className="-mt-0.5 flex flex-wrap items-center gap-x-3 gap-y-1 *:flex-wrap">
      <TagList tags={published} limit={4} />
      {(canEdit || ownTags.length > 0 || published.length === 0) && (
        <TagEditor
          subject={title}
          tags={ownTags}
          readOnly={!canEdit}
          onAdd={(added) => add.submit({ guid, tags: added })}
          onRemove={(tag) => remove.submit({ guid, tags: [tag] })}
        />
      )}
    </span>
  );
}

function ArticleFacts({ article }: { article: Article }): ReactNode {
  const { publisher, createdDate, source, profiles, cves, files } = article;
  const names = files.filter(({ replaced }) => !replaced).map(({ name }) => name);
  const earlier = files.filter(({ replaced }) => replaced);
  return (
    <Facts layout="row">
      {publisher && <Fact label="Publisher">{revealHidden(publisher)}</Fact>}
      <Fact label="Published">
        <ArticleDate article={article} age />
      </Fact>
      <Fact label="Imported">
        <Time value={createdDate} precision="day" />
      </Fact>
      <Fact label="Source">{source}</Fact>
      {files.length > 1 && (
        <Fact label={names.length > 1 ? 'Files' : 'File'}>
          {revealHidden(names.toSorted().join(', '))}
        </Fact>
      )}
      {earlier.length > 0 && (
        <Fact label="Latest edition">
          <Time value={files[0]?.importedAt} precision="day" />
          <span className="text-muted"> · {earlier.length} before it</span>
        </Fact>
      )}
      {profiles.length > 0 && (
        <Fact label="Profiles">
          <ProfileLinks profiles={profiles} limit={30} />
        </Fact>
      )}
      {cves.length > 0 && (
        <Fact label="CVEs">
          <span className="-mt-0.5 flex flex-wrap gap-x-1">
            {cves.map((cve) => (
              <ValueLink key={cve} value={cve} />
            ))}
          </span>
        </Fact>
      )}
      <Fact label="Tags">
        <ArticleTags article={article} />
      </Fact>
    </Facts>
  );
}

function ArticleView({ article }: { article: Article }): ReactNode {
  const { guid, title, tlp, revoked, summary, references, indicators } = article;
  const coverage = useRead('GET /api/v1/articles/:guid/coverage', { guid }, whilePending);
  const badges = (
    <>
      <TlpBadge tlp={tlp} />
      {revoked && <StatusBadge status="revoked" />}
    </>
  );
  const review = (
    <ButtonLink icon={ArrowRight} to={withQuery(pages.matches(), { tab: 'all', article: guid })}>
      Review matches
    </ButtonLink>
  );
  return (
    <Page
      title={revealHidden(title)}
      crumbs={crumbs}
      badges={badges}
      actions={<ArticleActions article={article} />}
    >
      <ArticleFacts article={article} />
      <CoveragePanel query={coverage} action={review} />
      <Description text={summary} references={references} />
      <Section title="Indicators">
        <RouteTable
          {...indicatorTable(tlp)}
          route="GET /api/v1/articles/:guid/indicators"
          input={{ guid, role: 'indicator' }}
          bulkActions={({ rows, clear }) => (
            <RoleButton
              guid={guid}
              values={rows.map(({ value }) => value)}
              to="context"
              onDone={clear}
            />
          )}
          filters={indicatorFilters(indicators)}
          empty={<State kind="nothing-found" title="This article has no indicators" />}
        />
      </Section>
      {article.contextCount > 0 && <ContextTable guid={guid} />}
    </Page>
  );
}

export function ArticlePage(): ReactNode {
  const { guid = '' } = useParams();
  const query = useRead('GET /pt/v2/articles/:guid', { guid, values: false });
  return (
    <LoadedPage query={query} title="Article" crumbs={crumbs}>
      {(article) => <ArticleView key={guid} article={article} />}
    </LoadedPage>
  );
}
