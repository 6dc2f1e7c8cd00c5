import type { ReactNode } from 'react';
import { ImportButton } from '#src/entity/import-button.tsx';
import { State } from '#src/ui/layout/states.tsx';

interface NothingStoredProps {
  /** In the plural. */
  what: string;
  /** How to get some. */
  children: ReactNode;
}

export function NothingStored({ what, children }: NothingStoredProps): ReactNode {
  return (
    <State title={`No ${what} in the stored data`} action={<ImportButton />}>
      {children}
    </State>
  );
}
