import { Sprout } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import {
  ASSET_PRIORITY_LABELS,
  ASSET_TYPE_LABELS,
  type AssetState,
  type RemovedState,
  STATE_LABELS,
} from '#contract/terms/inventory.ts';
import { toIsoTime } from '#contract/time.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import type { Option } from '#src/ui/controls/inputs.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { type Column, timeColumn, proseColumn } from '#src/ui/table/columns.tsx';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';
import { shorten } from '#src/ui/text/format.ts';
import { TagList } from '#src/ui/text/tag.tsx';

const STATE_TONES: Partial<Record<AssetState | RemovedState, Tone>> = {
  CONFIRMED: 'success',
  CANDIDATE: 'accent',
  CANDIDATE_INVESTIGATE: 'warning',
};
const PRIORITY_TONES = { HIGH: 'high', MEDIUM: 'medium', LOW: 'low' } as const;
const LONGEST_DESCRIPTION = 44;

export function optionsOf(labels: Record<string, string>): Option[] {
  return Object.entries(labels).map(([value, label]) => ({ value, label }));
}

export const namesOf = (labels: readonly { name: string }[]): string[] =>
  labels.map(({ name }) => name);

export function StateBadge({
  asset,
}: {
  asset: Pick<AssetRecord, 'state' | 'removedState'>;
}): ReactNode {
  const status = asset.removedState ?? asset.state;
  return <Badge tone={STATE_TONES[status]}>{STATE_LABELS[status]}</Badge>;
}

export function PriorityBadge({ asset: { priority } }: { asset: AssetRecord }): ReactNode {
  if (priority === 'NONE') return <Absent />;
  return <Badge tone={PRIORITY_TONES[priority]}>{ASSET_PRIORITY_LABELS[priority]}</Badge>;
}

export function AssetMarks({ asset }: { asset: AssetRecord }): ReactNode {
  return (
    <>
      {asset.keystone && (
        <Badge tone="accent" icon={Sprout}>
          Seed
        </Badge>
      )}
      {asset.internal && (
        <Badge title="Seen only from inside, at a private address">Internal</Badge>
      )}
      {asset.wildcard && <Badge>Wildcard</Badge>}
    </>
  );
}

/** A certificate is known by whom it is for, not by its hash. */
export function titleOf({
  type,
  name,
  description,
}: Pick<AssetRecord, 'type' | 'name' | 'description'>): string {
  return type === 'SSL_CERT' ? description : name;
}

export function AssetLink({ asset, full }: { asset: AssetRecord; full?: boolean }): ReactNode {
  const title = titleOf(asset);
  return (
    <ValueLink
      value={asset.name}
      full={full}
      to={pages.asset(asset.uuid)}
      mark={<AssetMarks asset={asset} />}
    >
      {title === asset.name ? undefined : shorten(title, LONGEST_DESCRIPTION)}
    </ValueLink>
  );
}

function labelColumn(id: 'tags' | 'brands' | 'organizations', header: string): Column<AssetRecord> {
  return {
    id,
    header,
    value: (asset) => namesOf(asset[id]),
    visible: (page) => page.some((asset) => asset[id].length > 0),
  };
}

export const assetColumns: Column<AssetRecord>[] = [
  {
    id: 'name',
    header: 'Asset',
    sort: 'asc',
    value: ({ name }) => name,
    cell: (asset) => <AssetLink asset={asset} />,
  },
  { id: 'type', header: 'Type', sort: 'asc', value: ({ type }) => ASSET_TYPE_LABELS[type] },
  {
    id: 'state',
    header: 'State',
    sort: 'asc',
    value: (asset) => STATE_LABELS[asset.removedState ?? asset.state],
    cell: (asset) => <StateBadge asset={asset} />,
  },
  {
    id: 'priority',
    header: 'Priority',
    sort: 'desc',
    value: ({ priority }) => ASSET_PRIORITY_LABELS[priority],
    cell: (asset) => <PriorityBadge asset={asset} />,
    visible: (page) => page.some(({ priority }) => priority !== 'NONE'),
  },
  proseColumn('reason', 'Reason', ({ reason }) => reason),
  {
    ...labelColumn('tags', 'Tags'),
    cell: ({ tags }) => <TagList tags={namesOf(tags)} limit={1} />,
  },
  { ...labelColumn('brands', 'Brands'), visible: false },
  { ...labelColumn('organizations', 'Business units'), visible: false },
  { id: 'ports', header: 'Open ports', value: ({ ports }) => ports.map(String), visible: false },
  { id: 'components', header: 'Components', value: ({ components }) => components, visible: false },
  {
    id: 'externalID',
    header: 'External ID',
    value: ({ externalID }) => externalID,
    visible: false,
  },
  timeColumn('firstSeen', 'First seen', (asset) => seenAt(asset, 'firstSeen'), { visible: false }),
  timeColumn('lastSeen', 'Last seen', (asset) => seenAt(asset, 'lastSeen'), { precision: 'day' }),
];

export function seenAt(asset: AssetRecord, edge: 'firstSeen' | 'lastSeen'): string | null {
  return asset.seen ? toIsoTime(asset[edge]) : null;
}
