import type { ReactNode } from 'react';
import { ImportButton } from '#src/entity/import-button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { State } from '#src/ui/layout/states.tsx';

export const whilePending = {
  poll: ({ pending }: { pending: boolean }): number | false => pending && 1000,
};

export function StillReading(): ReactNode {
  return <Notice>A sensor’s history is still being read, so rows may be missing.</Notice>;
}

export function NoLogs({ children }: { children: ReactNode }): ReactNode {
  return (
    <State
      kind="not-checked"
      title="There are no logs from inside your network"
      action={<ImportButton>Import a log</ImportButton>}
    >
      {children}
    </State>
  );
}
