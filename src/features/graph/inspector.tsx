import { useMutation } from '@tanstack/react-query';
import { ChevronDown, ChevronRight, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Way } from '#contract/routes/lookup/graph.ts';
import { type GraphNode, RELATIONS } from '#contract/terms/graph.ts';
import { api } from '#src/api/client.ts';
import { useRead } from '#src/api/hooks.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Loaded, Skeleton, State } from '#src/ui/layout/states.tsx';
import { formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { OverallVerdictBadge } from '#src/ui/text/verdict.tsx';
import { type Adding, NeighbourList } from './neighbour-list.tsx';
import { NODE_LOOKS, NodeLink, type ShownNode } from './node-parts.tsx';

/** So many are added without asking which. */
const FEW = 12;

interface RelationRowProps extends Adding, Way {
  node: GraphNode;
  count: number;
}

function RelationRow({ node, relation, direction, count, ...adding }: RelationRowProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const question = { node, relation, direction, ...useTimeRange()[0] };
  const expansion = useMutation({
    mutationFn: () => api('POST /api/v1/graph/neighbours', question),
    onSuccess: ({ results }) => adding.onAdd(results.filter(({ common }) => !common)),
  });

  function toggle(): void {
    setOpen(!isOpen);
    if (!isOpen && count <= FEW) expansion.mutate();
  }

  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={toggle}
        className="flex h-9 w-full items-center gap-2 px-4 text-left -outline-offset-2 hover:bg-surface-hover"
      >
        {isOpen ? <ChevronDown className="text-muted" /> : <ChevronRight className="text-muted" />}
        <span className="flex-1 font-medium">{RELATIONS[relation][direction]}</span>{' '}
        <span className="text-muted tabular-nums">{formatNumber(count)}</span>
      </button>
      {isOpen && <NeighbourList question={question} count={count} {...adding} />}
    </li>
  );
}

interface InspectorProps extends Adding {
  node: ShownNode;
  onRemove: () => void;
}

/** The selected node, and the ways to expand it with their counts. */
export function Inspector({ node: shown, onRemove, ...adding }: InspectorProps): ReactNode {
  const { type, value, field, caption, verdict, common } = shown;
  const node = { type, value, field };
  const [range] = useTimeRange();
  const query = useRead('POST /api/v1/graph/relations', { node, ...range });
  return (
    <>
      <div className="flex flex-col items-start gap-1.5 border-b px-4 py-3">
        <p className="text-xs wrap-anywhere text-muted">
          {NODE_LOOKS[type].label}
          {caption && ` · ${revealHidden(caption)}`}
        </p>
        <NodeLink node={node} full />
        {common && <p className="text-xs text-warning">Common: {common}</p>}
        <div className="flex w-full items-center justify-between">
          <OverallVerdictBadge verdict={verdict} />
          <Button size="small" variant="ghost" icon={X} onClick={onRemove} className="-mr-2">
            Remove
          </Button>
        </div>
      </div>
      <h2 className="px-4 pt-3 pb-1 text-xs font-medium text-muted">Expand by</h2>
      <Loaded query={query} skeleton={<Skeleton className="mx-4 mb-4 h-40" />}>
        {({ results }) =>
          results.length === 0 ? (
            <State kind="nothing-found" title="No relations">
              Nothing stored ties it to another value
              {(range.start ?? range.end) && ' in this time range'}. Its lookup page can ask live
              sources.
            </State>
          ) : (
            <ul>
              {results.map((way) => (
                <RelationRow key={way.relation + way.direction} node={node} {...way} {...adding} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </>
  );
}
