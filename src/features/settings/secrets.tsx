import type { ReactNode } from 'react';
import type { OneTimeLink } from '#contract/routes/members.ts';
import { Button } from '#src/ui/button.tsx';
import { Code } from '#src/ui/copy.tsx';
import { useDialog } from '#src/ui/dialog-host.tsx';
import { Dialog, DialogButtons } from '#src/ui/dialog.tsx';
import { Time } from '#src/ui/time.tsx';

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

export function useShowLink(): (title: string, link: OneTimeLink) => void {
  const showSecret = useShowSecret();
  return (title, { link, expiresAt }) =>
    showSecret(
      title,
      <>
        <Code label="the link">{link}</Code>
        <p className="text-muted">
          Send it to them yourself. It works once, until <Time value={expiresAt} />.
        </p>
      </>,
    );
}
