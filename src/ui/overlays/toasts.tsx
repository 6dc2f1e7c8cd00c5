import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Toaster } from 'sonner';

/** Draws what is passed to sonner's `toast.success` and `toast.error`. */
export function Toasts(): ReactNode {
  return (
    <Toaster
      position="bottom-right"
      icons={{
        success: <CircleCheck className="text-success" />,
        error: <CircleAlert className="text-danger" />,
      }}
      toastOptions={{
        unstyled: true,
        classNames: {
          toast: 'floating flex w-full items-center gap-2.5 px-3 py-2.5 font-sans text-sm',
          content: 'min-w-0 flex-1 wrap-anywhere',
          description: 'text-muted',
          icon: 'relative size-4 shrink-0',
          actionButton: 'link shrink-0 font-medium',
        },
      }}
      expand
    />
  );
}
