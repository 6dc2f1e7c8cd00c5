import type { UseQueryResult } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Output } from '#contract/routes.ts';
import { useEdit, useRead, useRefreshAfter } from '#src/api/hooks.ts';
import { useCan, useSession } from '#src/api/session.ts';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';

const POLL_MS = 500;
const LABELS = {
  loading: 'Loading demo data…',
  loaded: 'Demo data.',
  removing: 'Removing demo data…',
};

const isChanging = (state: string): boolean => state === 'loading' || state === 'removing';

export function useDemo(): UseQueryResult<Output<'GET /api/v1/demo'>> {
  return useRead('GET /api/v1/demo', {}, { poll: ({ state }) => isChanging(state) && POLL_MS });
}

export function DemoBanner(): ReactNode {
  const hadDemo = useSession().data?.demo;
  const state = useDemo().data?.state ?? (hadDemo ? 'loaded' : 'absent');
  const remove = useEdit('DELETE /api/v1/demo');
  const canRemove = useCan('admin');
  const confirm = useConfirm();
  useRefreshAfter(isChanging(state));
  if (state === 'absent') return null;

  const askToRemove = (): void =>
    confirm({
      title: 'Remove the demo data?',
      body: 'Every demo source goes, with all that came from it. What you imported yourself stays.',
      action: 'Remove demo data',
      run: () => remove.submit({}),
    });
  return (
    <div className="flex min-h-8 items-center gap-2 border-b bg-accent-soft px-4 text-xs md:px-6">
      <FlaskConical className="size-3.5 text-accent" />
      <p className="flex-1">
        <strong className="font-semibold">{LABELS[state]}</strong>{' '}
        <span className="text-muted max-sm:hidden">
          The companies, names and addresses in it are invented.
        </span>
      </p>
      {canRemove && state === 'loaded' && (
        <button type="button" onClick={askToRemove} className="link h-6 print:hidden">
          Remove demo data
        </button>
      )}
    </div>
  );
}
