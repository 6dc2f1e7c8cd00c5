import { createContext, type ReactNode, use, useCallback, useState } from 'react';
import { useLocation } from 'react-router';
import { Boundary } from '#src/ui/layout/boundary.tsx';
import { Dialog } from './dialog.tsx';

type RenderDialog = (close: () => void) => ReactNode;
type ShowDialog = (render: RenderDialog) => void;

const DialogContext = createContext<ShowDialog>(() => {});

/** Opens a dialog from any handler: `show((close) => <Dialog onClose={close} … />)`. */
export function useDialog(): ShowDialog {
  return use(DialogContext);
}

/** Keeps dialogs alive after the menu or row that opened them is gone, until the page changes. */
export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const { pathname } = useLocation();
  const [openedOn, setOpenedOn] = useState(pathname);
  const [dialogs, setDialogs] = useState<{ key: number; render: RenderDialog }[]>([]);
  if (openedOn !== pathname) {
    setOpenedOn(pathname);
    setDialogs([]);
  }

  const show = useCallback<ShowDialog>((render) => {
    const key = Math.random();
    setDialogs((open) => [...open, { key, render }]);
  }, []);

  return (
    <DialogContext value={show}>
      {children}
      {dialogs.map(({ key, render }) => {
        const close = (): void => setDialogs((open) => open.filter((dialog) => dialog.key !== key));
        const frame = (failure: ReactNode): ReactNode => (
          <Dialog title="Something went wrong" onClose={close}>
            {failure}
          </Dialog>
        );
        return (
          <Boundary key={key} frame={frame}>
            {render(close)}
          </Boundary>
        );
      })}
    </DialogContext>
  );
}
