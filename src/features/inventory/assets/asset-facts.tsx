import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import { ASSET_TYPE_LABELS } from '#contract/terms/inventory.ts';
import { useRead } from '#src/api/hooks.ts';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { capitalize, countOf } from '#src/ui/text/format.ts';
import { TagList } from '#src/ui/text/tag.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { namesOf, PriorityBadge, seenAt } from './asset-parts.tsx';

function FindingsFact({ asset }: { asset: AssetRecord }): ReactNode {
  const vendor = asset.vendor || undefined;
  const input = { vendor, asset: asset.uuid, size: 1 };
  const total = useRead('GET /api/v1/attack-surface/findings', input).data?.total;
  if (!total) return null;
  return (
    <Fact label="Open findings">
      <Link className="link" to={pages.assetFindings(asset.name, vendor)}>
        {countOf(total, 'finding')}
      </Link>
    </Fact>
  );
}

/** What stored data says of an asset, in a row. */
export function SeenFacts({ asset }: { asset: AssetRecord }): ReactNode {
  return (
    <Facts layout="row">
      <Fact label="Type">{ASSET_TYPE_LABELS[asset.type]}</Fact>
      <Fact label="Confidence">{capitalize(asset.confidence.toLowerCase())}</Fact>
      <Fact label="First seen">
        <Time value={seenAt(asset, 'firstSeen')} precision="day" />
      </Fact>
      <Fact label="Last seen">
        <Time value={seenAt(asset, 'lastSeen')} precision="day" age />
      </Fact>
      {asset.ports.length > 0 && <Fact label="Open ports">{asset.ports.join(', ')}</Fact>}
      {asset.state === 'CONFIRMED' && <FindingsFact asset={asset} />}
    </Facts>
  );
}

/** What people have said of it. */
export function OwnershipFacts({ asset }: { asset: AssetRecord }): ReactNode {
  return (
    <Facts>
      <Fact label="Priority">
        <PriorityBadge asset={asset} />
      </Fact>
      <Fact label="Tags">
        {asset.tags.length > 0 ? <TagList tags={namesOf(asset.tags)} limit={5} /> : null}
      </Fact>
      <Fact label="Brands">{namesOf(asset.brands).join(', ')}</Fact>
      <Fact label="Business units">{namesOf(asset.organizations).join(', ')}</Fact>
      <Fact label="Contact">
        {[asset.primaryContact, asset.secondaryContact]
          .flatMap((contact) => contact?.name ?? [])
          .join(', ')}
      </Fact>
      {asset.externalID && <Fact label="External ID">{asset.externalID}</Fact>}
      {asset.note && <Fact label="Note">{asset.note}</Fact>}
    </Facts>
  );
}
