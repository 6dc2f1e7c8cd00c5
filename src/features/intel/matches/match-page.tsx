import { Copy, FolderPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { toast } from 'sonner';
import { pages } from '#contract/pages.ts';
import type { MatchStory } from '#contract/routes/intel/matches.ts';
import { tlpLabel } from '#contract/terms/intel.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { MachineLink } from '#src/entity/machine/machine-link.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { copyText } from '#src/ui/controls/copy.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { capitalize, countOf, revealHidden, shorten } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import { Decisions, describeSightings } from './match-columns.tsx';
import { MachineStories, SharedHosts } from './story-sections.tsx';

const CRUMBS = [{ label: 'Your network' }, { label: 'Matches', to: pages.matches() }];
const LONGEST_TITLE = 200;

function Actions({ match }: { match: MatchStory }): ReactNode {
  const navigate = useNavigate();
  const make = useEdit('POST /api/v1/matches/:id/project');

  function openProject(): void {
    make.submit({ id: match.id }).then(
      ({ guid, created }) => {
        toast.success(created ? 'Project created' : 'This match has a project already');
        return navigate(pages.project(guid));
      },
      (error: Error) => toast.error(error.message),
    );
  }

  return (
    <>
      <Decisions matches={[match]} />
      <Button icon={Copy} onClick={() => void copyText(match.summary, 'Summary copied, defanged')}>
        Copy summary
      </Button>
      <Button
        variant="primary"
        icon={FolderPlus}
        disabledReason={useDenied('analyst')}
        onClick={openProject}
      >
        Make a project
      </Button>
    </>
  );
}

function MatchFacts({ match }: { match: MatchStory }): ReactNode {
  const [first] = match.story;
  return (
    <Facts layout="row">
      <Fact label="First machine">
        {first && <MachineLink address={first.address} at={first.firstSeen} />}
      </Fact>
      <Fact label="First seen">
        <Time value={match.firstSeen} precision="second" />
      </Fact>
      <Fact label="Last seen">
        <Time value={match.lastSeen} age />
      </Fact>
      <Fact label="Seen in">{describeSightings(match)}</Fact>
      <Fact label="Indicator">
        <ValueLink value={match.indicator} />
      </Fact>
      <Fact label="Named in">
        {match.articles.map(({ guid, title }) => (
          <Link key={guid} to={pages.article(guid)} className="link mr-3">
            {revealHidden(title)}
          </Link>
        ))}
      </Fact>
    </Facts>
  );
}

function Story({ match }: { match: MatchStory }): ReactNode {
  const { indicator, rank, state, tlp, context, reasons, machines, machineCount } = match;
  const badges = (
    <>
      <SeverityBadge severity={rank} />
      {[capitalize(state), ...(tlp ? [tlpLabel(tlp)] : []), ...context].map((text) => (
        <Badge key={text}>{text}</Badge>
      ))}
    </>
  );
  return (
    <Page
      title={shorten(indicator, LONGEST_TITLE)}
      heading={
        <span className="block py-1 font-mono text-lg">
          {revealHidden(shorten(indicator, LONGEST_TITLE))}
        </span>
      }
      crumbs={CRUMBS}
      badges={badges}
      description={machineCount > 0 && `Seen on ${countOf(machineCount, 'machine')}.`}
      actions={<Actions match={match} />}
    >
      {reasons.length > 0 && <Notice>It ranks low. {reasons.join('. ')}.</Notice>}
      <MatchFacts match={match} />
      {machines.length > 1 && <SharedHosts hosts={match.sharedHosts} of={machines.length} />}
      <MachineStories match={match} />
    </Page>
  );
}

export function MatchPage(): ReactNode {
  const { id = '' } = useParams();
  return (
    <LoadedPage
      query={useRead('GET /api/v1/matches/:id', { id: Number(id) || 0 })}
      title="Match"
      crumbs={CRUMBS}
    >
      {(match) => <Story match={match} />}
    </LoadedPage>
  );
}
