import { RotateCcw, Settings2, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import type { LiveSourceRecord } from '#contract/routes/data/live.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Switch } from '#src/ui/controls/inputs.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuItem, RowMenu } from '#src/ui/overlays/menu.tsx';
import { errorMessage } from '#src/ui/text/format.ts';
import { SourceDialog } from './source-dialog.tsx';

interface Props {
  source: LiveSourceRecord;
}

function useMayChange({ kind }: LiveSourceRecord): boolean {
  return useCan(kind === 'folder' ? 'operator' : 'admin');
}

export function SourceSwitch({ source }: Props): ReactNode {
  const { name, label, enabled, key, terms, termsAcceptedBy } = source;
  const change = useEdit('POST /api/v1/live-sources/:name');
  const show = useDialog();
  const needsSetUp = (key?.required && !key.saved) || (terms && !termsAcceptedBy);

  function toggle(on: boolean): void {
    if (on && needsSetUp) {
      show((close) => <SourceDialog switchOn source={source} onClose={close} />);
    } else change.run({ name, enabled: on });
  }
  return (
    <Switch
      hideLabel
      label={`Use ${label}`}
      disabled={!useMayChange(source)}
      checked={change.pending?.enabled ?? enabled}
      onChange={(event) => toggle(event.target.checked)}
    />
  );
}

function TestButton({ source: { name, label } }: Props): ReactNode {
  const test = useEdit('POST /api/v1/live-sources/:name/test');
  const [busy, setBusy] = useState(false);

  async function run(): Promise<void> {
    setBusy(true);
    try {
      const { state, message: description } = await test.submit({ name });
      const works = state === 'found' || state === 'empty' || state === 'cut-short';
      if (works) toast.success(`${label} works`, { description });
      else toast.error(`${label} does not work`, { description });
    } catch (error) {
      toast.error(errorMessage(error));
    }
    setBusy(false);
  }
  return (
    <Button size="small" busy={busy} aria-label={`Test ${label}`} onClick={() => void run()}>
      Test
    </Button>
  );
}

function UpdateButton({ source: { name, label, health } }: Props): ReactNode {
  const update = useEdit('POST /api/v1/live-sources/:name/run');
  const busy = health === 'running' || Boolean(update.pending);
  return (
    <Button
      size="small"
      busy={busy}
      aria-label={`Update ${label}`}
      onClick={() => update.run({ name })}
    >
      Update
    </Button>
  );
}

export function SourceActions({ source }: Props): ReactNode {
  const { name, label, kind, custom, health } = source;
  const remove = useEdit(
    'DELETE /api/v1/live-sources/:name',
    `${label} ${custom ? 'removed' : 'reset'}`,
  );
  const confirm = useConfirm();
  const show = useDialog();
  if (!useMayChange(source)) return null;

  const Trial = kind === 'feed' || kind === 'folder' ? UpdateButton : TestButton;
  const verb = custom ? 'Remove' : 'Reset';
  const askToRemove = (): void =>
    confirm({
      title: `${verb} ${label}?`,
      body: 'Its settings and any saved key are deleted. The data that it brought stays, under Sources.',
      action: verb,
      run: () => remove.submit({ name }),
    });
  return (
    <span className="inline-flex items-center gap-1">
      {!['off', 'held', 'needs-key'].includes(health) && <Trial source={source} />}
      <RowMenu label={`Actions for ${label}`}>
        {kind !== 'folder' && (
          <MenuItem
            icon={Settings2}
            onSelect={() => show((close) => <SourceDialog source={source} onClose={close} />)}
          >
            Settings
          </MenuItem>
        )}
        <MenuItem danger icon={custom ? Trash2 : RotateCcw} onSelect={askToRemove}>
          {verb}
        </MenuItem>
      </RowMenu>
    </span>
  );
}
