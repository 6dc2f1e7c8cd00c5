import type { LabelKind, TagType } from '#contract/terms/labels.ts';
import { api } from '#src/api/client.ts';
import { useRefresh } from '#src/api/hooks.ts';

interface LabelEdits {
  create: (items: { name: string; color: string; type: TagType }[]) => Promise<void>;
  change: (items: { id: number; changedName: string; color?: string }[]) => Promise<void>;
  remove: (items: { id: number }[]) => Promise<void>;
}

/** The three kinds have like routes, which differ in the name of their list. Each edit throws if refused. */
export function useLabelEdits(kind: LabelKind): LabelEdits {
  const refresh = useRefresh();
  const send = (method: 'POST' | 'PUT' | 'DELETE') => async (items: object[]) => {
    const input = { [`${kind}s`]: items };
    await api(`${method} /v0/workspace/${kind}`, input as never);
    void refresh();
  };
  return { create: send('POST'), change: send('PUT'), remove: send('DELETE') };
}
