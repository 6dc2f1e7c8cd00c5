import { CircleAlert, Hourglass, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListRecord } from '#contract/routes/intel/lists.ts';
import { Badge } from '#src/ui/text/badge.tsx';
import { countOf } from '#src/ui/text/format.ts';

/** It draws nothing for a list that is well. */
export function ListState({ list: { state, stoppedReaders } }: { list: ListRecord }): ReactNode {
  if (state === 'failed') {
    return (
      <Badge tone="danger" icon={CircleAlert}>
        Not updating
      </Badge>
    );
  }
  if (state === 'building') return <Badge icon={Hourglass}>Building</Badge>;
  if (stoppedReaders === 0) return null;
  return (
    <Badge tone="warning" icon={WifiOff}>
      {countOf(stoppedReaders, 'reader')} stopped
    </Badge>
  );
}
