import { useEffect, useState } from 'react';
import type { PlacedNode } from '#contract/terms/graph.ts';
import { useUser } from '#src/api/session.ts';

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

function readHistory(key: string): History | null {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? 'null') as History | null;
  } catch {
    return null;
  }
}

function withStep(history: History, edit: Parameters<Draft['change']>[0]): History {
  const before = history.steps[history.at] ?? [];
  const after = edit(before);
  if (JSON.stringify(after) === JSON.stringify(before)) return history;
  const steps = [...history.steps.slice(0, history.at + 1), after].slice(-MOST_STEPS);
  return { steps, at: steps.length - 1 };
}

/** A graph's nodes with their history. The tab keeps both through a reload or a visit elsewhere. */
export function useDraft(name: string, initial: PlacedNode[]): Draft {
  const key = `graph ${useUser().email} ${name}`;
  const [history, setHistory] = useState(() => readHistory(key) ?? { steps: [initial], at: 0 });
  const { steps, at } = history;

  useEffect(() => {
    try {
      if (history.steps.length > 1) sessionStorage.setItem(key, JSON.stringify(history));
    } catch {
      // Without storage, the draft lasts as long as the page.
    }
  }, [key, history]);

  return {
    nodes: steps[at] ?? initial,
    change: (edit) => setHistory((latest) => withStep(latest, edit)),
    undo: at > 0 ? () => setHistory({ steps, at: at - 1 }) : undefined,
    redo: at < steps.length - 1 ? () => setHistory({ steps, at: at + 1 }) : undefined,
  };
}
