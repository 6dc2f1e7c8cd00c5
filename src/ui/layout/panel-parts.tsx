import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '#src/ui/controls/button.tsx';

export function Waiting({ children = 'Asking…' }: { children?: ReactNode }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5 text-muted">
      <LoaderCircle className="size-3.5 animate-spin" />
      {children}
    </span>
  );
}

/** One line in place of a flush panel's rows. */
export function PanelNote({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-4 py-3 text-muted">{children}</p>;
}

export function SeeAll({ to, children }: { to: string; children: ReactNode }): ReactNode {
  return (
    <ButtonLink variant="ghost" size="small" to={to}>
      {children}
    </ButtonLink>
  );
}
