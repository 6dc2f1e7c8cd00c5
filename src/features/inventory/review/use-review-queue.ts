import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { toast } from 'sonner';
import type { AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import { STATE_LABELS } from '#contract/terms/inventory.ts';
import { useEdit } from '#src/api/hooks.ts';
import type { Loadable } from '#src/ui/layout/states.tsx';
import { errorMessage } from '#src/ui/text/format.ts';
import { titleOf } from '../assets/asset-parts.tsx';
import { searchAssets } from '../assets/asset-search.ts';
import { restoration, stateChange } from '../edits.ts';
import type { Decide } from './review-card.tsx';

const WAITING_STATES = ['CANDIDATE', 'CANDIDATE_INVESTIGATE'];
const STRONGEST_FIRST = { page: 0, size: 100, sort: 'confidence', order: 'desc' } as const;

interface ReviewQueue {
  query: Loadable<unknown>;
  candidates: AssetRecord[];
  total: number;
  current: AssetRecord | undefined;
  choose: (candidate: AssetRecord | undefined) => void;
  step: (by: number) => void;
  decide: Decide;
  /** Absent while there is nothing to take back. */
  undo?: () => void;
}

/** The candidates that wait. One that is decided leaves at once, so that keys can be pressed in quick turn. */
export function useReviewQueue(vendor: number | undefined): ReviewQueue {
  const filters = { name: 'state', operator: 'IN', value: WAITING_STATES };
  const query = useQuery({
    queryKey: ['review', vendor],
    queryFn: ({ signal }) => searchAssets({ vendor, filters }, STRONGEST_FIRST, signal),
  });
  const update = useEdit('POST /v1/globalinventory/update');
  const [decisions, setDecisions] = useState<{ asset: AssetRecord; leaves: boolean }[]>([]);
  const [chosen, setChosen] = useState<string>();

  const { rows = [], total = 0 } = query.data ?? {};
  const candidates = rows.filter(
    ({ uuid }) => !decisions.some(({ asset, leaves }) => leaves && asset.uuid === uuid),
  );
  const position = Math.max(
    candidates.findIndex(({ uuid }) => uuid === chosen),
    0,
  );
  const current = candidates[position];
  const choose = (candidate: AssetRecord | undefined): void =>
    candidate && setChosen(candidate.uuid);

  function send(
    asset: AssetRecord,
    state: Parameters<Decide>[0],
    edit: ReturnType<typeof stateChange>,
    onFailure?: () => void,
  ): void {
    update.submit(edit).then(
      () => toast.success(`${titleOf(asset)}: ${STATE_LABELS[state]}`, { id: 'review' }),
      (error: unknown) => {
        toast.error(errorMessage(error));
        onFailure?.();
      },
    );
  }

  const decide: Decide = (state) => {
    if (!current) return;
    const decision = { asset: current, leaves: !WAITING_STATES.includes(state) };
    setDecisions([...decisions, decision]);
    choose(candidates[position + 1] ?? candidates[position - 1]);
    send(current, state, stateChange([current], state), () =>
      setDecisions((all) => all.filter((each) => each !== decision)),
    );
  };

  const last = decisions.at(-1)?.asset;
  const undo = (asset: AssetRecord): void => {
    setDecisions(decisions.slice(0, -1));
    choose(asset);
    send(asset, asset.state, restoration(asset));
  };

  return {
    query,
    candidates,
    current,
    choose,
    decide,
    total: total - (rows.length - candidates.length),
    step: (by) => choose(candidates[position + by]),
    undo: last && (() => undo(last)),
  };
}
