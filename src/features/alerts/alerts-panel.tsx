import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useRead } from '#src/api/hooks.ts';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { List, Panel } from '#src/ui/layout/panel.tsx';
import { Failed } from '#src/ui/layout/states.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { KindIcon } from './kind-icon.tsx';
import { ALERT_POLL_MS } from './queries.ts';

/** Matches have a panel of their own beside this one. */
const SHOWN = { state: 'new', subscribed: true, exceptKind: 'match', size: 6 } as const;

export function AlertsPanel(): ReactNode {
  const { data, error, refetch } = useRead('GET /api/v1/alerts', SHOWN, { poll: ALERT_POLL_MS });
  const { total = 0, results = [] } = data ?? {};
  if (total === 0 && !error) return null;

  const all = (
    <ButtonLink variant="ghost" size="small" to={pages.alerts()}>
      Inbox
    </ButtonLink>
  );
  return (
    <Panel title="New alerts" actions={all} flush>
      {error && <Failed error={error} retry={refetch} />}
      <List>
        {results.map(({ id, kind, title, createdAt }) => (
          <li key={id} className="flex min-h-9 items-center gap-2 px-4 py-1.5">
            <KindIcon kind={kind} />
            <Link
              to={pages.alerts(id)}
              title={title}
              className="min-w-0 flex-1 truncate hover:underline"
            >
              {revealHidden(title)}
            </Link>
            <span className="shrink-0 text-muted">
              <Time value={createdAt} age="only" />
            </span>
          </li>
        ))}
      </List>
    </Panel>
  );
}
