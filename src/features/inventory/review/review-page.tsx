import { clsx } from 'clsx';
import { ListChecks, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import { ASSET_TYPE_LABELS } from '#contract/terms/inventory.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { Loaded, Skeleton, State } from '#src/ui/layout/states.tsx';
import { Key } from '#src/ui/text/badge.tsx';
import { countOf, revealHidden } from '#src/ui/text/format.ts';
import { useShortcut } from '#src/ui/use-shortcut.ts';
import { StateBadge, titleOf } from '../assets/asset-parts.tsx';
import { InventoryPage, useVendor } from '../inventory-page.tsx';
import { ReviewCard } from './review-card.tsx';
import { useReviewQueue } from './use-review-queue.ts';

const keepInView = (element: HTMLElement | null): void =>
  element?.scrollIntoView({ block: 'nearest' });

function QueueEntry({
  asset,
  isCurrent,
  onChoose,
}: {
  asset: AssetRecord;
  isCurrent: boolean;
  onChoose: () => void;
}): ReactNode {
  return (
    <li ref={isCurrent ? keepInView : undefined}>
      <button
        type="button"
        aria-current={isCurrent}
        onClick={onChoose}
        className={clsx(
          'flex w-full flex-col gap-0.5 px-4 py-2 text-left -outline-offset-2',
          isCurrent ? 'bg-accent-soft' : 'hover:bg-surface-sunken',
        )}
      >
        <span className="flex w-full items-center justify-between gap-2">
          <span className="truncate font-mono">{revealHidden(titleOf(asset))}</span>
          {asset.state === 'CANDIDATE' ? (
            <span className="shrink-0 text-xs text-muted">{ASSET_TYPE_LABELS[asset.type]}</span>
          ) : (
            <StateBadge asset={asset} />
          )}
        </span>
        <span className="w-full truncate text-xs text-muted">{revealHidden(asset.reason)}</span>
      </button>
    </li>
  );
}

function Queue({ vendor }: { vendor: number | undefined }): ReactNode {
  const { query, candidates, total, current, choose, step, decide, undo } = useReviewQueue(vendor);
  useShortcut('j', () => step(1));
  useShortcut('k', () => step(-1));
  useShortcut('u', () => undo?.());
  const undoButton = undo && (
    <Button icon={Undo2} aria-label="Undo" aria-keyshortcuts="u" className="pr-1.5" onClick={undo}>
      Undo <Key>u</Key>
    </Button>
  );

  if (!query.data || !current) {
    return (
      <Loaded query={query} skeleton={<Skeleton className="h-80" />}>
        {() => (
          <State
            kind="nothing-found"
            icon={ListChecks}
            title="Nothing to review"
            action={undoButton}
          >
            Assets with only a weak link to your seeds wait here: a shared registrant, certificate
            or name server.
          </State>
        )}
      </Loaded>
    );
  }
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="text-muted">
          {countOf(total, 'candidate')}, strongest link first. <Key>j</Key> and <Key>k</Key> move
          between them.
        </p>
        <div className="flex gap-2">
          {undoButton}
          <ButtonLink to={pages.inventory({ vendor, state: 'CANDIDATE' })}>
            Decide many at once
          </ButtonLink>
        </div>
      </div>
      <div className="grid gap-4 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
        <ul
          aria-label="Candidates"
          className="max-h-56 min-w-0 divide-y self-start overflow-y-auto rounded-lg border lg:max-h-[calc(100dvh-16rem)]"
        >
          {candidates.map((asset) => (
            <QueueEntry
              key={asset.uuid}
              asset={asset}
              isCurrent={asset === current}
              onChoose={() => choose(asset)}
            />
          ))}
        </ul>
        <ReviewCard candidate={current} decide={decide} />
      </div>
    </div>
  );
}

export function ReviewPage(): ReactNode {
  const vendor = useVendor();
  return (
    <InventoryPage>
      <Queue key={vendor} vendor={vendor} />
    </InventoryPage>
  );
}
