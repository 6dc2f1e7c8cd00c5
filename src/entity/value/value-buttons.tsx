import { Copy, Shield } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '#src/api/session.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { Menu } from '#src/ui/overlays/menu.tsx';
import type { Target } from './target.ts';
import { ClassifyItems, CopyItems, useValueActions } from './value-actions.tsx';

interface ValueButtonsProps {
  targets: Target[];
  /** False where a tag editor stands nearby. */
  withTag?: boolean;
}

/** What a value's menu offers, as buttons: for a selection, or at the top of a value's page. */
export function ValueButtons({ targets, withTag }: ValueButtonsProps): ReactNode {
  const actions = useValueActions(targets, { withTag });
  const canClassify = useCan('analyst') && targets.some((target) => target.type);
  return (
    <>
      <Menu trigger={<Button icon={Copy}>Copy</Button>}>
        <CopyItems targets={targets} />
      </Menu>
      {canClassify && (
        <Menu trigger={<Button icon={Shield}>Classify</Button>}>
          <ClassifyItems targets={targets} />
        </Menu>
      )}
      {actions.map(({ label, icon, to, run }) =>
        to ? (
          <ButtonLink key={label} icon={icon} to={to}>
            {label}
          </ButtonLink>
        ) : (
          <Button key={label} icon={icon} onClick={run}>
            {label}
          </Button>
        ),
      )}
    </>
  );
}
