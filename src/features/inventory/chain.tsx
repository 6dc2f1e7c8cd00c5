import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { FullAssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import { ASSET_TYPE_LABELS } from '#contract/terms/inventory.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { revealHidden } from '#src/ui/text/format.ts';

/** The steps from a seed to an asset, each with its reason. */
export function Chain({ asset }: { asset: FullAssetRecord }): ReactNode {
  const steps = [...asset.auditTrail, { ...asset, description: asset.reason }];
  return (
    <ol aria-label="Chain from the seed">
      {steps.map(({ uuid, name, type, description }) => {
        const isLast = uuid === asset.uuid;
        return (
          <li
            key={uuid}
            className={clsx(
              'relative ml-1 border-l pl-4',
              isLast ? 'border-transparent' : 'border-border-strong pb-3',
            )}
          >
            <span
              className={clsx('absolute top-0 -left-[5px] grid h-6 place-items-center bg-surface')}
            >
              <span
                className={clsx(
                  'size-[9px] rounded-full',
                  isLast ? 'bg-accent-solid' : 'border border-control',
                )}
              />
            </span>
            <div className="flex min-h-6 flex-wrap items-center gap-x-2">
              <span className="text-muted">{ASSET_TYPE_LABELS[type]}</span>
              {isLast ? (
                <span className="font-mono wrap-anywhere">{name}</span>
              ) : (
                <ValueLink value={name} to={pages.asset(uuid)} />
              )}
            </div>
            <p className={clsx('wrap-anywhere', !isLast && 'text-muted')}>
              {revealHidden(description)}
            </p>
          </li>
        );
      })}
    </ol>
  );
}
