import { Copy, CopyMinus, Tag } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Classification, CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { lazyPart, useContributions, type ValueAction } from '#src/entity/feature.ts';
import { copyText } from '#src/ui/controls/copy.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuItem } from '#src/ui/overlays/menu.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { VERDICTS } from '#src/ui/text/verdict.tsx';
import { defangTarget, type Target } from './target.ts';

const TAG_ACTION: ValueAction = {
  label: 'Tag',
  icon: Tag,
  applies: (target) => target.type !== undefined,
  Dialog: lazyPart(() => import('./tag-dialog.tsx'), 'TagDialog'),
};

export interface BoundAction extends Pick<ValueAction, 'label' | 'icon'> {
  to?: string;
  run?: () => void;
}

/** Tagging and what features contribute, each for those of the targets that it applies to. */
export function useValueActions(targets: Target[], { withTag = true } = {}): BoundAction[] {
  const show = useDialog();
  const contributed = useContributions('valueActions');
  const actions = useCan('analyst') && withTag ? [TAG_ACTION, ...contributed] : contributed;

  return actions.flatMap(({ label, icon, applies, to, Dialog }): BoundAction[] => {
    const fitting = targets.filter((target) => applies?.(target) ?? true);
    const [first] = fitting;
    if (!first) return [];
    if (Dialog) {
      return [
        { label, icon, run: () => show((close) => <Dialog targets={fitting} onClose={close} />) },
      ];
    }
    return to && targets.length === 1 ? [{ label, icon, to: to(first) }] : [];
  });
}

export function CopyItems({ targets }: { targets: Target[] }): ReactNode {
  const raw = targets.map((target) => target.text).join('\n');
  const defanged = targets.map(defangTarget).join('\n');
  const copied = targets.length > 1 ? `Copied ${countOf(targets.length, 'value')}` : 'Copied';
  if (raw === defanged) {
    return (
      <MenuItem icon={Copy} onSelect={() => copyText(raw, copied)}>
        Copy
      </MenuItem>
    );
  }
  return (
    <>
      <MenuItem icon={Copy} onSelect={() => copyText(defanged, `${copied} defanged`)}>
        Copy defanged
      </MenuItem>
      <MenuItem icon={CopyMinus} onSelect={() => copyText(raw, `${copied} raw, not defanged`)}>
        Copy raw
      </MenuItem>
    </>
  );
}

const CHOICES: Classification[] = [...CLASSIFICATIONS, ''];

export function ClassifyItems({ targets }: { targets: Target[] }): ReactNode {
  const classify = useEdit('POST /pt/v2/actions/bulk/classification', 'Classification saved');
  const queries = targets.filter((target) => target.type).map((target) => target.text);
  return CHOICES.map((classification) => (
    <MenuItem
      key={classification}
      icon={VERDICTS[classification].icon}
      onSelect={() => classify.run({ queries, classification })}
    >
      {classification ? VERDICTS[classification].label : 'Clear classification'}
    </MenuItem>
  ));
}
