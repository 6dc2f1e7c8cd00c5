import { Popover as Radix } from 'radix-ui';
import { type ReactElement, type ReactNode, useRef, useState } from 'react';

interface PopoverProps {
  /** A button. */
  trigger: ReactElement;
  label: string;
  align?: 'start' | 'end';
  /** Called when a click or the focus goes elsewhere, but not on Escape. */
  onLeave?: () => void;
  children: ReactNode | ((close: () => void) => ReactNode);
}

export function Popover({
  trigger,
  label,
  align = 'start',
  onLeave,
  children,
}: PopoverProps): ReactNode {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);

  /** A dialog that opens over it, as when a sign-in expires, must not cost what was typed here. */
  function leaveUnlessBehindDialog(event: Event): void {
    const dialog = event.target instanceof Element && event.target.closest('[aria-modal]');
    if (dialog && !dialog.contains(button.current)) event.preventDefault();
    else onLeave?.();
  }

  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      <Radix.Trigger asChild ref={button}>
        {trigger}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          aria-label={label}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onInteractOutside={leaveUnlessBehindDialog}
          className="floating max-h-(--radix-popper-available-height) w-72 overflow-y-auto p-3"
        >
          {typeof children === 'function' ? children(() => setOpen(false)) : children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
