import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useRead } from '#src/api/hooks.ts';
import { useContact } from '#src/entity/contact.ts';
import { HealthBadge } from '#src/entity/live/health-badge.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { List, ListItem, Panel } from '#src/ui/layout/panel.tsx';
import { Time } from '#src/ui/text/time.tsx';

const MOST_SHOWN = 6;

export function TroubledSourcesPanel(): ReactNode {
  const sources = useRead('GET /api/v1/live-sources', {}).data?.results ?? [];
  const troubled = sources.filter(({ health }) =>
    ['failing', 'stale', 'needs-key'].includes(health),
  );
  // With no network all of them fail, and the banner has said why.
  const noNetwork = useContact().data?.noNetwork;
  if (troubled.length === 0 || noNetwork) return null;

  const all = (
    <ButtonLink variant="ghost" size="small" to={pages.data('live')}>
      {troubled.length > MOST_SHOWN ? `All ${troubled.length}` : 'Providers and feeds'}
    </ButtonLink>
  );
  return (
    <Panel title="Sources that need attention" actions={all} flush>
      <List>
        {troubled.slice(0, MOST_SHOWN).map(({ name, label, health, lastSuccessAt }) => (
          <ListItem
            key={name}
            aside={
              lastSuccessAt ? (
                <span>
                  Last worked <Time value={lastSuccessAt} age="only" />
                </span>
              ) : (
                'Has never worked'
              )
            }
          >
            <span className="truncate font-medium">{label}</span>
            <HealthBadge health={health} />
          </ListItem>
        ))}
      </List>
    </Panel>
  );
}
