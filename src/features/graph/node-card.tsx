import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Badge } from '#src/ui/text/badge.tsx';
import { revealHidden, shorten } from '#src/ui/text/format.ts';
import { VerdictBadge } from '#src/ui/text/verdict.tsx';
import { NODE_LOOKS, type ShownNode } from './node-parts.tsx';

export type Card = Node<{ node: ShownNode }, 'card'>;

const LONGEST_LABEL = 28;
const BORDERS = {
  malicious: 'border-verdict-malicious',
  suspicious: 'border-verdict-suspicious',
  non_malicious: 'border-verdict-good',
  '': 'border-control',
};

export function NodeCard({ data: { node }, selected }: NodeProps<Card>): ReactNode {
  const { label, icon: Icon } = NODE_LOOKS[node.type];
  const text = revealHidden(node.value);
  return (
    <div
      title={text}
      className={clsx(
        'flex size-full items-center gap-2 rounded-lg border bg-surface-raised px-2.5',
        BORDERS[node.verdict ?? ''],
        node.common && 'border-dashed',
        selected && 'outline-2 outline-offset-2 outline-accent',
      )}
    >
      <Icon className="text-muted" />
      <div className="min-w-0 flex-1">
        <div className="truncate font-mono text-xs font-medium">{shorten(text, LONGEST_LABEL)}</div>
        <div className="flex h-5 items-center justify-between gap-1 text-xs text-muted">
          <span className="truncate">{revealHidden(node.caption ?? label)}</span>
          {node.verdict ? (
            <VerdictBadge verdict={node.verdict} />
          ) : (
            node.common && <Badge>Common</Badge>
          )}
        </div>
      </div>
      {[Position.Left, Position.Right].map((side) => (
        <Handle
          key={side}
          id={side}
          type="source"
          position={side}
          isConnectable={false}
          className="invisible"
        />
      ))}
    </div>
  );
}
