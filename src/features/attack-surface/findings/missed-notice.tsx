import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { REFRESH_MS, surfacePage } from '../surface.ts';

/** Leads to the open findings that a later scan lacks, and there confirms them all as fixed. */
export function MissedNotice({ vendor }: { vendor: number }): ReactNode {
  const [search] = useSearchParams();
  const input = { vendor, notInLatestScan: true } as const;
  const query = useRead(
    'GET /api/v1/attack-surface/findings',
    { ...input, size: 1 },
    { poll: REFRESH_MS },
  );
  const edit = useEdit(
    'POST /api/v1/attack-surface/triage',
    'Marked fixed. They reopen if they are seen again.',
  );
  const denied = useDenied('analyst');
  const confirm = useConfirm();

  const total = query.data?.total ?? 0;
  if (total === 0) return null;
  const findings = countOf(total, 'finding');
  const confirmAll = (): void =>
    confirm({
      title: `Confirm ${findings} as fixed?`,
      body: 'This covers every open finding that is not in the latest scan, whatever the filters. Each reopens if it is seen again.',
      action: 'Confirm as fixed',
      harmless: true,
      run: () => edit.submit({ targets: [input], action: 'fix' }),
    });

  const action =
    search.get('notInLatestScan') === 'true' ? (
      <Button disabledReason={denied} onClick={confirmAll}>
        Confirm all as fixed
      </Button>
    ) : (
      <ButtonLink to={surfacePage(vendor, '/findings', { notInLatestScan: 'true' })}>
        Review
      </ButtonLink>
    );
  return (
    <Notice action={action}>
      Not in the latest scan: {findings}. The scan cannot prove a fix, so confirm what you know to
      be fixed.
    </Notice>
  );
}
