import { Bell, Plus, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useDenied, useUser } from '#src/api/session.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { AlertsTable } from './alerts-table.tsx';
import { MonitorsTable } from './monitors-table.tsx';
import { useNewAlerts } from './queries.ts';

const monitorSchema = z.object({ query: z.string().trim().min(1) });

function NewMonitor({ onClose }: { onClose: () => void }): ReactNode {
  const start = useEdit('POST /pt/v2/actions/monitor', 'Monitor started');
  return (
    <FormDialog
      title="New monitor"
      description="What is stored now is its baseline. Only what changes afterwards alerts."
      schema={monitorSchema}
      defaults={{ query: '' }}
      submit="Start monitoring"
      onSubmit={({ query }) => start.submit({ query, status: true })}
      onClose={onClose}
    >
      <TextField
        name="query"
        label="Domain, address, certificate SHA-1 or keyword"
        hint="Unless a project holds it already, it joins the project “Monitors”."
      />
    </FormDialog>
  );
}

function NoAlerts({ title, monitors = 0 }: { title: string; monitors?: number }): ReactNode {
  return (
    <State icon={Bell} title={title}>
      {monitors > 0
        ? `Spoor is following ${countOf(monitors, 'monitor')}. `
        : 'Nothing is monitored yet. '}
      Changes to monitored values appear here, as do intelligence matches, high-priority findings,
      silent sensors and stale feeds.
    </State>
  );
}

export function AlertsPage(): ReactNode {
  const show = useDialog();
  const monitors = useRead('GET /api/v1/monitors', { size: 1 }).data?.total;
  const tabs = [
    {
      id: 'inbox',
      label: 'Inbox',
      count: useNewAlerts().data?.total,
      content: (
        <AlertsTable
          input={{ state: 'new', subscribed: true }}
          empty={<NoAlerts title="No new alerts" monitors={monitors} />}
        />
      ),
    },
    {
      id: 'all',
      label: 'All alerts',
      count: useRead('GET /api/v1/alerts', { size: 1 }).data?.total,
      content: (
        <AlertsTable input={{}} empty={<NoAlerts title="No alerts yet" monitors={monitors} />} />
      ),
    },
    { id: 'monitors', label: 'Monitors', count: monitors, content: <MonitorsTable /> },
  ];
  const actions = (
    <>
      <ButtonLink icon={Settings} to={pages.settings('notifications')}>
        Notifications
      </ButtonLink>
      <Button
        variant="primary"
        icon={Plus}
        disabledReason={useDenied('analyst')}
        onClick={() => show((close) => <NewMonitor onClose={close} />)}
      >
        New monitor
      </Button>
    </>
  );
  return (
    <Page
      title="Alerts"
      crumbs={[{ label: useUser().organization }]}
      description="The inbox holds what is new in the workspace and in the projects that you subscribe to."
      actions={actions}
    >
      <Tabs label="Alerts" tabs={tabs} />
    </Page>
  );
}

export function ProjectAlerts({ project }: { project: ProjectSummary }): ReactNode {
  if (!project.can_subscribe) {
    return (
      <State kind="forbidden" title={`Only ${project.organization} sees this project’s alerts`} />
    );
  }
  const empty = (
    <State icon={Bell} title="No alerts yet">
      When a monitored artifact changes, its before and after appear here and go to the subscribers.
    </State>
  );
  return (
    <>
      <AlertsTable input={{ project: project.guid }} empty={empty} />
      <Section title="Monitors" className="mt-4">
        <MonitorsTable project={project.guid} />
      </Section>
    </>
  );
}
