import {
  BellOff,
  Check,
  type LucideIcon,
  RotateCcw,
  ShieldQuestionMark,
  UserRound,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { z } from 'zod';
import type { TriageTarget } from '#contract/routes/attack-surface/findings.ts';
import { DECISIONS, type FindingStatus } from '#contract/terms/findings.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { TextareaField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuItem, RowMenu } from '#src/ui/overlays/menu.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { OwnerField } from '../owners/owner-field.tsx';
import { today } from '../surface.ts';

const TRIAGE = 'POST /api/v1/attack-surface/triage';

export interface Triaged {
  targets: TriageTarget[];
  /** How many findings the targets stand for. */
  findings: number;
  /** Open, unless given. */
  statuses?: FindingStatus[];
  owner?: string | null;
  onDone?: () => void;
}

type DialogProps = Triaged & { onClose: () => void };

const SET_ASIDE = {
  dismiss: { verb: 'Dismiss', done: 'Dismissed', meaning: 'It does not apply here.' },
  accept: {
    verb: 'Accept',
    done: 'Risk accepted',
    meaning: 'It is real, and you will live with it.',
  },
};
const reasonSchema = z.object({ reason: z.string().trim().min(1).max(2000), expires: z.string() });
const ownerSchema = z.object({ owner: z.string().max(200) });

function SetAsideDialog(props: DialogProps & { action: keyof typeof SET_ASIDE }): ReactNode {
  const { action, targets, findings, onDone, onClose } = props;
  const { verb, done, meaning } = SET_ASIDE[action];
  const edit = useEdit(TRIAGE, done);
  return (
    <FormDialog
      title={`${verb} ${countOf(findings, 'finding')}`}
      description={`${meaning} It leaves the counts, stays listed, and can be restored.`}
      draft={`${action} ${JSON.stringify(targets)}`}
      schema={reasonSchema}
      defaults={{ reason: '', expires: '' }}
      submit={verb}
      onSubmit={({ reason, expires }) =>
        edit.submit({ targets, action, reason, expires: expires || undefined }).then(onDone)
      }
      onClose={onClose}
    >
      <TextareaField name="reason" label="Reason" rows={3} />
      <TextField
        name="expires"
        label="Until (UTC)"
        type="date"
        min={today()}
        hint="Optional. It reopens after this day."
      />
    </FormDialog>
  );
}

function AssignDialog({ targets, findings, owner, onDone, onClose }: DialogProps): ReactNode {
  const edit = useEdit(TRIAGE, 'Owner saved');
  return (
    <FormDialog
      title={`Assign ${countOf(findings, 'finding')}`}
      schema={ownerSchema}
      defaults={{ owner: owner ?? '' }}
      submit="Assign"
      onSubmit={(values) => edit.submit({ targets, action: 'assign', ...values }).then(onDone)}
      onClose={onClose}
    >
      <OwnerField hint="A member or a team; a new name makes a team. Left empty, the asset’s tag or brand decides." />
    </FormDialog>
  );
}

function useActions(triaged: Triaged): { label: string; icon: LucideIcon; run: () => void }[] {
  const { targets, statuses = ['open'], onDone } = triaged;
  const show = useDialog();
  const fix = useEdit(TRIAGE, 'Marked fixed. It reopens if it is seen again.');
  const restore = useEdit(TRIAGE, 'Restored');
  const setAside = (action: keyof typeof SET_ASIDE) => (): void =>
    show((close) => <SetAsideDialog {...triaged} action={action} onClose={close} />);
  const apply = (edit: typeof fix, action: 'fix' | 'restore') => (): void => {
    edit.run({ targets, action });
    onDone?.();
  };

  const ofOpen = [
    {
      label: 'Assign',
      icon: UserRound,
      run: () => show((close) => <AssignDialog {...triaged} onClose={close} />),
    },
    { label: 'Mark fixed', icon: Check, run: apply(fix, 'fix') },
    { label: 'Accept risk', icon: ShieldQuestionMark, run: setAside('accept') },
    { label: 'Dismiss', icon: BellOff, run: setAside('dismiss') },
  ];
  const isDecided = DECISIONS.some((decision) => statuses.includes(decision));
  return [
    ...(statuses.includes('open') ? ofOpen : []),
    ...(isDecided ? [{ label: 'Restore', icon: RotateCcw, run: apply(restore, 'restore') }] : []),
  ];
}

export function TriageButtons(triaged: Triaged): ReactNode {
  const denied = useDenied('analyst');
  return useActions(triaged).map(({ label, icon, run }) => (
    <Button key={label} icon={icon} disabledReason={denied} onClick={run}>
      {label}
    </Button>
  ));
}

export function TriageMenu({
  label,
  children,
  ...triaged
}: Triaged & { label: string; children?: ReactNode }): ReactNode {
  const denied = useDenied('analyst');
  const actions = useActions(triaged);
  if (actions.length === 0) return null;
  return (
    <RowMenu label={`Triage ${label}`}>
      {children}
      {actions.map((action) => (
        <MenuItem
          key={action.label}
          icon={action.icon}
          disabledReason={denied}
          onSelect={action.run}
        >
          {action.label}
        </MenuItem>
      ))}
    </RowMenu>
  );
}
