import { Check, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Input as RouteInput } from '#contract/routes.ts';
import type { Neighbour } from '#contract/routes/lookup/graph.ts';
import { type GraphNode, MOST_OFFERED, nodeId } from '#contract/terms/graph.ts';
import { useRead } from '#src/api/hooks.ts';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { Input } from '#src/ui/controls/inputs.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { formatNumber, revealHidden, shorten } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { VerdictBadge } from '#src/ui/text/verdict.tsx';

const LONGEST_LABEL = 32;

export interface Adding {
  /** The ids of the nodes on the graph. */
  present: ReadonlySet<string>;
  onAdd: (nodes: GraphNode[]) => void;
}

function NeighbourRow({ node, present, onAdd }: Adding & { node: Neighbour }): ReactNode {
  const text = revealHidden(node.value);
  const isPresent = present.has(nodeId(node));
  return (
    <li className="flex items-center gap-2 py-1 text-xs">
      <div className="min-w-0 flex-1">
        <p title={text} className="truncate font-mono">
          {shorten(text, LONGEST_LABEL)}
        </p>
        {node.common && (
          <p className="text-warning">
            {isPresent ? 'Common' : 'Held back'}: {node.common}
          </p>
        )}
        {!node.common && node.lastSeen && (
          <p className="text-muted">
            Seen <Time value={node.lastSeen} age="only" />
          </p>
        )}
      </div>
      {node.verdict && <VerdictBadge verdict={node.verdict} />}
      <IconButton
        size="small"
        variant={isPresent ? 'ghost' : 'secondary'}
        icon={isPresent ? Check : Plus}
        label={isPresent ? `${text} is on the graph` : `Add ${text}`}
        aria-disabled={isPresent}
        onClick={() => onAdd([node])}
      />
    </li>
  );
}

interface NeighbourListProps extends Adding {
  question: RouteInput<'POST /api/v1/graph/neighbours'>;
  count: number;
}

/** A few neighbours to choose from. Of a crowd, the rest are reached by typing. */
export function NeighbourList({ question, count, ...adding }: NeighbourListProps): ReactNode {
  const [filter, setFilter] = useState('');
  const query = useRead(
    'POST /api/v1/graph/neighbours',
    filter ? { ...question, filter } : question,
  );
  return (
    <div className="flex flex-col gap-2 bg-surface-sunken px-4 py-2">
      {count > MOST_OFFERED && (
        <Input
          type="search"
          aria-label="Find a neighbour"
          placeholder="Type part of one, then Enter"
          maxLength={253}
          onKeyDown={(event) => event.key === 'Enter' && setFilter(event.currentTarget.value)}
          onChange={(event) => event.target.value === '' && setFilter('')}
        />
      )}
      <Loaded query={query} skeleton={<Skeleton className="h-10" />}>
        {({ total, results }) => {
          const rare = results.filter((node) => !node.common && !adding.present.has(nodeId(node)));
          return (
            <>
              {total === 0 && <p className="text-xs text-muted">None matches.</p>}
              {total > results.length && (
                <p className="text-xs text-muted">
                  The {results.length} seen last, of {formatNumber(total)}. Choose some, or narrow
                  the time range.
                </p>
              )}
              <ul>
                {results.map((node) => (
                  <NeighbourRow key={nodeId(node)} node={node} {...adding} />
                ))}
              </ul>
              {rare.length > 1 && (
                <Button size="small" onClick={() => adding.onAdd(rare)}>
                  Add these {rare.length}
                </Button>
              )}
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
