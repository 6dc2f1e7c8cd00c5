import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import { ALERT_KIND_LABELS } from '#contract/terms/alerts.ts';
import { useRead } from '#src/api/hooks.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import { Dialog, DialogButtons } from '#src/ui/overlays/dialog.tsx';
import { capitalize, revealHidden } from '#src/ui/text/format.ts';
import { TagList } from '#src/ui/text/tag.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { AlertDecisions, AlertTagMenu } from './alert-actions.tsx';
import { AlertValues } from './alert-values.tsx';

function AlertDetails({ alert, onClose }: { alert: Alert; onClose: () => void }): ReactNode {
  const { kind, project, sources, state, decidedBy, tags } = alert;
  return (
    <>
      <div className="grid gap-3 sm:grid-cols-2">
        {(['before', 'after'] as const).map((side) => (
          <div key={side} className="min-w-0 rounded-md border bg-surface-sunken px-3 py-2">
            <h3 className="mb-1 text-xs font-medium text-muted">{capitalize(side)}</h3>
            <AlertValues alert={alert} side={side} full />
          </div>
        ))}
      </div>
      <Facts layout="list">
        <Fact label="Kind">{ALERT_KIND_LABELS[kind]}</Fact>
        {project && (
          <Fact label="Project">
            <Link className="link" to={pages.project(project.guid)}>
              {project.name}
            </Link>
          </Fact>
        )}
        {sources.length > 0 && (
          <Fact label={kind === 'match' ? 'Named in' : 'Reported by'}>
            {revealHidden(sources.join(', '))}
          </Fact>
        )}
        <Fact label="Seen">
          <Time value={alert.seenAt} />
        </Fact>
        <Fact label="Raised">
          <Time value={alert.createdAt} />
        </Fact>
        <Fact label="State">{capitalize(state) + (decidedBy ? ` by ${decidedBy}` : '')}</Fact>
        <Fact label="Tags">{tags.length > 0 ? <TagList tags={tags} limit={6} /> : null}</Fact>
      </Facts>
      <DialogButtons>
        <AlertTagMenu alerts={[alert]} />
        <AlertDecisions alerts={[alert]} onDone={onClose} />
        <ButtonLink variant="primary" to={alert.link}>
          Investigate
        </ButtonLink>
      </DialogButtons>
    </>
  );
}

export function AlertDialog({ id, onClose }: { id: number; onClose: () => void }): ReactNode {
  const query = useRead('GET /api/v1/alerts', { id });
  if (query.isPending) return null;
  return (
    <Dialog wide title={revealHidden(query.data?.results[0]?.title ?? 'Alert')} onClose={onClose}>
      <Loaded query={query}>
        {({ results: [alert] }) =>
          alert ? (
            <AlertDetails alert={alert} onClose={onClose} />
          ) : (
            <State kind="missing" title="This alert is gone, or is not yours to see" />
          )
        }
      </Loaded>
    </Dialog>
  );
}
