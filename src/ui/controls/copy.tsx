import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { revealHidden } from '#src/ui/text/format.ts';
import { IconButton } from './button.tsx';

/** Browsers offer the clipboard only over HTTPS and on localhost; a plain LAN address needs this. */
function copyByCommand(text: string): void {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!copied) throw new Error('The browser refused');
}

/** Copies text and confirms it with `done`. */
export async function copyText(text: string, done = 'Copied'): Promise<void> {
  try {
    if (isSecureContext) await navigator.clipboard.writeText(text);
    else copyByCommand(text);
    toast.success(done);
  } catch {
    toast.error('The browser did not allow copying');
  }
}

/** A command, a key or a raw record, of one line or many, with a button that copies it. */
export function Code({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-md border bg-surface-sunken py-1 pr-1 pl-3 text-left">
      <pre className="min-w-0 flex-1 py-0.5 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap text-text">
        {revealHidden(children)}
      </pre>
      <IconButton
        icon={Copy}
        size="small"
        label={`Copy ${label}`}
        onClick={() => copyText(children, `Copied ${label}`)}
      />
    </div>
  );
}
