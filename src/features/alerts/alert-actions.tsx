import { Tag } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import { ALERT_STATES } from '#contract/terms/alerts.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { DECISIONS } from '#src/entity/value/decisions.ts';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { Menu, MenuChoice, MenuItem, MenuSeparator } from '#src/ui/overlays/menu.tsx';

interface Props {
  alerts: Alert[];
  /** Icons only, for a row. */
  compact?: boolean;
  onDone?: () => void;
}

export function AlertDecisions({ alerts, compact, onDone }: Props): ReactNode {
  const decide = useEdit('POST /api/v1/alerts/state', 'Saved');
  if (!useCan('analyst')) return null;

  const offered = ALERT_STATES.filter((state) => alerts.some((alert) => alert.state !== state));
  return offered.map((state) => {
    const { verb, icon } = DECISIONS[state];
    const onClick = (): void => {
      decide.run({ ids: alerts.map(({ id }) => id), state });
      onDone?.();
    };
    if (!compact) {
      return (
        <Button key={state} icon={icon} onClick={onClick}>
          {verb}
        </Button>
      );
    }
    const label = `${verb}: ${alerts[0]?.title}`;
    return <IconButton key={state} size="small" title={verb} {...{ icon, label, onClick }} />;
  });
}

export function useEventTags(): string[] {
  const tags = useRead('GET /api/v1/labels', { kind: 'tag' }).data?.results ?? [];
  return tags.filter(({ type }) => type === 'EVENT').map(({ name }) => name);
}

export function AlertTagMenu({ alerts }: Pick<Props, 'alerts'>): ReactNode {
  const names = useEventTags();
  const change = useEdit('POST /api/v1/alerts/tags');
  if (!useCan('analyst')) return null;

  const ids = alerts.map(({ id }) => id);
  return (
    <Menu trigger={<Button icon={Tag}>Edit tags</Button>}>
      {names.map((name) => {
        const checked = alerts.every(({ tags }) => tags.includes(name));
        const toggle = (): void => change.run({ ids, [checked ? 'remove' : 'add']: [name] });
        return (
          <MenuChoice key={name} multiple checked={checked} onSelect={toggle}>
            {name}
          </MenuChoice>
        );
      })}
      {names.length > 0 && <MenuSeparator />}
      <MenuItem to={pages.settings('tags')}>Manage tags</MenuItem>
    </Menu>
  );
}
