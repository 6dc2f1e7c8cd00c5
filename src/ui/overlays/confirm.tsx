import { type ReactNode, useState } from 'react';
import { Button } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { errorMessage } from '#src/ui/text/format.ts';
import { useDialog } from './dialog-host.tsx';
import { Dialog, DialogButtons } from './dialog.tsx';

interface Confirmation {
  /** Names the object: "Remove zeek?" */
  title: string;
  /** Says what goes with it, and how much. */
  body: ReactNode;
  /** The verb on the button. */
  action: string;
  /** The action destroys nothing. */
  harmless?: boolean;
  /** If this throws, the dialog stays open and shows why. */
  run: () => Promise<unknown>;
}

function ConfirmDialog(props: Confirmation & { onClose: () => void }): ReactNode {
  const { title, body, action, harmless, run, onClose } = props;
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();

  function proceed(): void {
    setBusy(true);
    run().then(onClose, (error: unknown) => {
      setProblem(errorMessage(error));
      setBusy(false);
    });
  }

  return (
    <Dialog title={title} description={body} onClose={onClose}>
      {problem && <Notice tone="danger">{problem}</Notice>}
      <DialogButtons>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant={harmless ? 'primary' : 'danger'} busy={busy} onClick={proceed}>
          {action}
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

export function useConfirm(): (confirmation: Confirmation) => void {
  const show = useDialog();
  return (confirmation) => show((close) => <ConfirmDialog {...confirmation} onClose={close} />);
}
