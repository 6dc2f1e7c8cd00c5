import { Radar, Tag, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import type { ArtifactRow } from '#contract/routes/casework/artifacts.ts';
import { isMonitorable } from '#contract/terms/artifacts.ts';
import { useEdit } from '#src/api/hooks.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { Menu, MenuItem } from '#src/ui/overlays/menu.tsx';
import { countOf, errorMessage } from '#src/ui/text/format.ts';
import { checkEveryItem } from './bulk-outcome.ts';
import { TagArtifactsDialog } from './tag-artifacts-dialog.tsx';

interface SelectionProps {
  rows: ArtifactRow[];
  suggestions: readonly string[];
}

function MonitorMenu({ rows }: { rows: ArtifactRow[] }): ReactNode {
  const change = useEdit('POST /pt/v2/artifact/bulk');
  const fitting = rows.filter(({ type }) => isMonitorable(type));
  const amount = countOf(fitting.length, 'artifact');

  async function switchTo(monitor: boolean): Promise<void> {
    const done = monitor ? 'Monitoring' : 'Stopped monitoring';
    try {
      const artifacts = fitting.map(({ guid }) => ({ artifact: guid, monitor }));
      checkEveryItem(Object.values(await change.submit({ artifacts })), done);
      toast.success(`${done} ${amount}`);
    } catch (error) {
      toast.error(errorMessage(error));
    }
  }

  if (fitting.length === 0) return null;
  return (
    <Menu trigger={<Button icon={Radar}>Monitor</Button>}>
      <MenuItem onSelect={() => switchTo(true)}>Monitor {amount}</MenuItem>
      <MenuItem onSelect={() => switchTo(false)}>Stop monitoring</MenuItem>
    </Menu>
  );
}

/** What an editor of the project can do with selected artifacts. */
export function SelectionButtons(props: SelectionProps & { clear: () => void }): ReactNode {
  const { rows, clear } = props;
  const remove = useEdit('DELETE /pt/v2/artifact/bulk');
  const [show, confirm] = [useDialog(), useConfirm()];
  const amount = countOf(rows.length, 'artifact');

  const askToRemove = (): void =>
    confirm({
      title: `Remove ${amount}?`,
      body: 'Their tags and monitors in this project go with them. Their alerts, stored data and classifications stay.',
      action: `Remove ${amount}`,
      async run() {
        const outcome = await remove.submit({ artifacts: rows.map(({ guid }) => guid) });
        checkEveryItem(Object.values(outcome), 'Removed');
        clear();
      },
    });
  return (
    <>
      <Button
        icon={Tag}
        onClick={() => show((close) => <TagArtifactsDialog {...props} onClose={close} />)}
      >
        Tag
      </Button>
      <MonitorMenu rows={rows} />
      <Button icon={Trash2} onClick={askToRemove}>
        Remove
      </Button>
    </>
  );
}
