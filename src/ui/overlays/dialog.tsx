import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { IconButton } from '#src/ui/controls/button.tsx';

/** What should get focus back: a menu's items are gone by then, so it is the menu's button. */
function findOpener(): Element | null {
  const menuButton = document.activeElement
    ?.closest('[role=menu]')
    ?.getAttribute('aria-labelledby');
  return menuButton ? document.getElementById(menuButton) : document.activeElement;
}

interface ModalProps {
  title: string;
  onClose: () => void;
  /** Places and sizes the box. */
  className: string;
  children: ReactNode;
}

/** A bare modal box that holds focus and gives it back. It is open while it is rendered. */
export function Modal({ title, onClose, className, children }: ModalProps): ReactNode {
  const [opener] = useState(findOpener);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 bg-overlay" />
        <Radix.Content
          aria-modal
          aria-describedby={undefined}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          className={clsx('fixed z-50 outline-none', className)}
        >
          <Radix.Title hidden>{title}</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, description, wide, onClose, children }: DialogProps): ReactNode {
  return (
    <Modal
      title={title}
      onClose={onClose}
      className={clsx(
        'floating inset-x-3 top-[10dvh] mx-auto max-h-[84dvh] overflow-y-auto p-5',
        wide ? 'max-w-3xl' : 'max-w-md',
      )}
    >
      <h2 className="pr-8 text-lg font-semibold wrap-anywhere">{title}</h2>
      {description && <div className="mt-1 wrap-anywhere text-muted">{description}</div>}
      <div className="mt-4 flex flex-col gap-4">{children}</div>
      {/* Last, so that focus starts in the first field. */}
      <IconButton icon={X} label="Close" onClick={onClose} className="absolute top-4 right-3" />
    </Modal>
  );
}

export function DialogButtons({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap justify-end gap-2 pt-1">{children}</div>;
}
