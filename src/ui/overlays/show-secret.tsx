import type { ReactNode } from 'react';
import { Button } from '#src/ui/controls/button.tsx';
import { useDialog } from './dialog-host.tsx';
import { Dialog, DialogButtons } from './dialog.tsx';

/** Shows a key or a link that the server will not tell again. */
export function useShowSecret(): (title: string, content: ReactNode) => void {
  const show = useDialog();
  return (title, content) =>
    show((close) => (
      <Dialog wide title={title} description="Copy it now: it is shown only once." onClose={close}>
        {content}
        <DialogButtons>
          <Button variant="primary" onClick={close}>
            Done
          </Button>
        </DialogButtons>
      </Dialog>
    ));
}
