import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { ProfileDetail } from '#contract/routes/intel/intel-profiles.ts';
import { useRead } from '#src/api/hooks.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize, revealHidden } from '#src/ui/text/format.ts';
import { Tag } from '#src/ui/text/tag.tsx';
import { ArticlesTable } from '../articles/articles-table.tsx';
import { CoveragePanel } from '../articles/coverage-panel.tsx';
import { Description } from '../articles/description.tsx';
import { ProfileLinks } from '../marks.tsx';
import { whilePending } from '../queries.ts';
import { ProfileIndicators } from './profile-indicators.tsx';

const crumbs = [{ label: 'Intelligence' }, { label: 'Profiles', to: pages.profiles() }];

function ProfileFacts({ profile }: { profile: ProfileDetail }): ReactNode {
  const { aliases, tags, related, sources } = profile;
  const countries = tags.filter(({ countryCode }) => countryCode).map(({ label }) => label);
  const traits = tags.filter(({ countryCode }) => !countryCode);
  const relations = [...new Set(related.map(({ relation }) => relation))];
  return (
    <Facts>
      {aliases.length > 0 && <Fact label="Also known as">{revealHidden(aliases.join(', '))}</Fact>}
      {countries.length > 0 && <Fact label="Country">{countries.join(', ')}</Fact>}
      {relations.map((relation) => (
        <Fact key={relation} label={relation}>
          <ProfileLinks
            profiles={related.filter((each) => each.relation === relation)}
            limit={Infinity}
          />
        </Fact>
      ))}
      {traits.length > 0 && (
        <Fact label="Tags">
          <span className="flex flex-wrap gap-1">
            {traits.map(({ label }) => (
              <Tag key={label} name={label} />
            ))}
          </span>
        </Fact>
      )}
      <Fact label="Sources">{sources.join(', ')}</Fact>
    </Facts>
  );
}

function ProfileView({ profile }: { profile: ProfileDetail }): ReactNode {
  const { id, title, type, description, references, articleCount } = profile;
  const coverage = useRead('GET /api/v1/profiles/:id/coverage', { id }, whilePending);
  const noArticles = <State kind="nothing-found" title="No article names this profile" />;
  const tabs = [
    {
      id: 'indicators',
      label: 'Indicators',
      count: coverage.data?.total,
      content: <ProfileIndicators id={id} />,
    },
    {
      id: 'articles',
      label: 'Articles',
      count: articleCount,
      content: <ArticlesTable profile={id} empty={noArticles} />,
    },
  ];
  return (
    <Page
      title={revealHidden(title)}
      crumbs={crumbs}
      badges={<Badge>{capitalize(type)}</Badge>}
      actions={<TimeRangePicker />}
    >
      <div className="grid gap-x-10 gap-y-4 xl:grid-cols-2">
        <Description text={description} references={references} />
        <ProfileFacts profile={profile} />
      </div>
      <CoveragePanel query={coverage} />
      <Tabs label="Profile" tabs={tabs} />
    </Page>
  );
}

export function ProfilePage(): ReactNode {
  const { id = '' } = useParams();
  return (
    <LoadedPage
      query={useRead('GET /pt/v2/intel-profiles/:id', { id })}
      title="Profile"
      crumbs={crumbs}
    >
      {(profile) => <ProfileView key={profile.id} profile={profile} />}
    </LoadedPage>
  );
}
