import { Bell, BellOff, Download, Ellipsis, Star, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { ProjectDetail } from '#contract/routes/casework/projects.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useUser } from '#src/api/session.ts';
import { useContributions } from '#src/entity/feature.ts';
import { StoredOnlySwitch } from '#src/entity/lookup/stored-only-switch.tsx';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { TagEditor } from '#src/ui/controls/tag-editor.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { Menu } from '#src/ui/overlays/menu.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import { Markdown } from '#src/ui/text/markdown.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { ActivityTab } from './activity-tab.tsx';
import { ArtifactsTab } from './artifacts-tab.tsx';
import { ExportDialog } from './export-dialog.tsx';
import { NotesTab } from './notes-tab.tsx';
import { AddArtifactsButton } from './paste-dialog.tsx';
import { whyNotEdit, whyNotManage } from './permissions.ts';
import { ShareDialog } from './project-dialogs.tsx';
import { ProjectMenuItems } from './project-menu.tsx';
import { VisibilityBadge } from './visibility.tsx';

const CRUMBS = [{ label: 'Investigate' }, { label: 'Projects', to: pages.projects() }];

interface Props {
  project: ProjectDetail;
}

function SubscribeButton({ project }: Props): ReactNode {
  const subscribed = project.subscribers.includes(useUser().email);
  const done = subscribed ? 'You no longer get its alerts' : 'You will get its alerts';
  const change = useEdit('POST /api/v1/projects/:project/subscription', done);
  return (
    <Button
      icon={subscribed ? BellOff : Bell}
      onClick={() => change.run({ project: project.guid, subscribed: !subscribed })}
    >
      {subscribed ? 'Unsubscribe' : 'Subscribe'}
    </Button>
  );
}

function Actions({ project }: Props): ReactNode {
  const [show, navigate] = [useDialog(), useNavigate()];
  const more = <IconButton variant="secondary" icon={Ellipsis} label="More actions" />;
  return (
    <>
      {project.can_subscribe && <SubscribeButton project={project} />}
      <Button
        icon={Users}
        disabledReason={whyNotManage(project)}
        onClick={() => show((close) => <ShareDialog project={project} onClose={close} />)}
      >
        Share
      </Button>
      <Button
        icon={Download}
        onClick={() => show((close) => <ExportDialog project={project} onClose={close} />)}
      >
        Export project
      </Button>
      <AddArtifactsButton project={project} variant="primary" />
      {project.can_edit && (
        <Menu align="end" trigger={more}>
          <ProjectMenuItems project={project} afterDelete={() => navigate(pages.projects())} />
        </Menu>
      )}
    </>
  );
}

function ProjectFacts({ project }: Props): ReactNode {
  const { guid, name, collaborators, subscribers } = project;
  const add = useEdit('POST /pt/v2/project/tag');
  const remove = useEdit('DELETE /pt/v2/project/tag');
  return (
    <Facts layout="row">
      <Fact label="Owner">{project.owner}</Fact>
      <Fact label="Created">
        <Time value={project.created} precision="day" /> by {project.creator}
      </Fact>
      {collaborators.length > 0 && <Fact label="Collaborators">{collaborators.join(', ')}</Fact>}
      {project.can_subscribe && <Fact label="Subscribers">{subscribers.join(', ')}</Fact>}
      <Fact label="Monitored">{formatNumber(project.monitored)}</Fact>
      <Fact label="Live sources">
        <StoredOnlySwitch project={guid} disabled={!project.can_edit} />
      </Fact>
      <Fact label="Tags">
        <TagEditor
          subject={name}
          tags={project.tags}
          readOnly={!project.can_edit}
          onAdd={(tags) => add.submit({ project: guid, tags })}
          onRemove={(tag) => remove.submit({ project: guid, tags: [tag] })}
        />
      </Fact>
    </Facts>
  );
}

function ArchivedNotice({ project }: Props): ReactNode {
  const restore = useEdit('POST /pt/v2/project', 'Project restored');
  const action = (
    <Button
      size="small"
      disabledReason={whyNotEdit(project)}
      onClick={() => restore.run({ project: project.guid, active: true })}
    >
      Restore
    </Button>
  );
  return (
    <Notice action={action}>
      This project is archived: its contents cannot be changed, and its monitors are paused.
    </Notice>
  );
}

function Project({ project }: Props): ReactNode {
  const contributed = useContributions('projectTabs').map(({ id, label, Content }) => {
    return { id, label, content: <Content project={project} /> };
  });
  const isOurs = project.can_subscribe;
  const activity = {
    id: 'activity',
    label: 'Activity',
    content: <ActivityTab guid={project.guid} />,
  };
  const badges = (
    <>
      <VisibilityBadge visibility={project.visibility} />
      {project.featured && (
        <Badge tone="accent" icon={Star}>
          Featured
        </Badge>
      )}
    </>
  );
  return (
    <Page
      title={project.name}
      crumbs={CRUMBS}
      badges={badges}
      actions={<Actions project={project} />}
    >
      {!project.active && <ArchivedNotice project={project} />}
      {project.description && (
        <section aria-labelledby="description" className="-mt-2 max-w-3xl">
          <h2 id="description" className="sr-only">
            Description
          </h2>
          <Markdown>{project.description}</Markdown>
        </section>
      )}
      <ProjectFacts project={project} />
      <Tabs
        label="Project"
        tabs={[
          {
            id: 'artifacts',
            label: 'Artifacts',
            count: project.artifacts,
            content: <ArtifactsTab project={project} />,
          },
          {
            id: 'notes',
            label: 'Notes',
            count: project.notes,
            content: <NotesTab project={project} />,
          },
          ...contributed,
          ...(isOurs ? [activity] : []),
        ]}
      />
    </Page>
  );
}

export function ProjectPage(): ReactNode {
  const { guid = '' } = useParams();
  const query = useRead('GET /api/v1/projects/:project', { project: guid });
  return (
    <LoadedPage query={query} title="Project" crumbs={CRUMBS}>
      {(project) => <Project project={project} />}
    </LoadedPage>
  );
}
