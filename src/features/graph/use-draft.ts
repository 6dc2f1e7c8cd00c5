import { type Dispatch, type SetStateAction, useEffect, useState } from 'react';
import type { PlacedNode } from '#contract/terms/graph.ts';
import { useDraftStore } from '#src/ui/form/drafts.ts';

const MOST_STEPS = 50;

interface History {
  steps: PlacedNode[][];
  at: number;
}

export interface Draft {
  nodes: PlacedNode[];
  /** Applied to the nodes as they are by then, since a reply may come late. */
  change: (edit: (nodes: PlacedNode[]) => PlacedNode[]) => void;
  /** Absent when there is no step to take. */
  undo?: () => void;
  redo?: () => void;
}

function withStep(history: History, edit: Parameters<Draft['change']>[0]): History {
  const before = history.steps[history.at] ?? [];
  const after = edit(before);
  if (JSON.stringify(after) === JSON.stringify(before)) return history;
  const steps = [...history.steps.slice(0, history.at + 1), after].slice(-MOST_STEPS);
  return { steps, at: steps.length - 1 };
}

/** State that the tab keeps through a reload or a visit elsewhere. */
export function useTabState<State>(
  name: string,
  initial: State,
): [State, Dispatch<SetStateAction<State>>] {
  const store = useDraftStore<State>(`graph ${name}`, 'sessionStorage');
  const [state, setState] = useState(() => store.read() ?? initial);
  useEffect(() => void store.write(state), [store, state]);
  return [state, setState];
}

/** A graph's nodes with their history. */
export function useDraft(name: string, initial: PlacedNode[]): Draft {
  const [history, setHistory] = useTabState<History>(name, { steps: [initial], at: 0 });
  const { steps, at } = history;
  return {
    nodes: steps[at] ?? initial,
    change: (edit) => setHistory((latest) => withStep(latest, edit)),
    undo: at > 0 ? () => setHistory({ steps, at: at - 1 }) : undefined,
    redo: at < steps.length - 1 ? () => setHistory({ steps, at: at + 1 }) : undefined,
  };
}
