import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Value } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { Fact } from '#src/ui/layout/facts.tsx';
import { StateBadge } from './assets/asset-parts.tsx';

/** Whose asset a value is, if anyone's. */
export function InventoryFact({ value }: { value: Value }): ReactNode {
  const { data = [], error } = useRead('GET /api/v1/inventory/find', {
    query: value.text,
    exact: true,
  });
  if (error) return <Fact label="Inventory">Could not be checked</Fact>;
  // A name may be both a domain and a host, and once for each inventory is enough.
  const assets = data.filter(
    (asset, index) => data.findIndex(({ vendor }) => vendor === asset.vendor) === index,
  );
  if (assets.length === 0) return null;
  return (
    <Fact label="Inventory">
      <span className="flex flex-wrap gap-x-3">
        {assets.map((asset) => (
          <span key={asset.uuid} className="flex items-center gap-1.5">
            <Link className="link" to={pages.asset(asset.uuid)} title={asset.reason}>
              {asset.vendorName ??
                (asset.state === 'CONFIRMED' ? 'Your asset' : 'In your inventory')}
            </Link>
            <StateBadge asset={asset} />
          </span>
        ))}
      </span>
    </Fact>
  );
}
