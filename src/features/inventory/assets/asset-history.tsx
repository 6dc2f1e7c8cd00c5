import type { ReactNode } from 'react';
import type { FullAssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import { ASSET_PRIORITY_LABELS, STATE_LABELS } from '#contract/terms/inventory.ts';
import { toIsoTime } from '#contract/time.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';

type Entry = FullAssetRecord['history'][number] & { id: number };

const CODE_WORDS: Record<string, string> = { ...STATE_LABELS, ...ASSET_PRIORITY_LABELS };
const PROPERTY_WORDS: Record<string, string> = {
  priority: 'Priority',
  state: 'State',
  note: 'Note',
  enterprise: 'Enterprise mark',
  primaryContact: 'Contact',
  secondaryContact: 'Second contact',
  externalID: 'External ID',
  externalMetadata: 'External metadata',
};

function describe({ property, added, removed, ...entry }: Entry): string {
  const [before, after] = [entry.oldValue, entry.newValue].map(
    (value) => value && (CODE_WORDS[value] ?? value),
  );
  if (added) return `Added the ${property} ${added}`;
  if (removed) return `Removed the ${property} ${removed}`;
  if (property === 'removedState') return after ?? 'Restored';
  if (property === 'state' && !before) return `Listed as ${after}`;
  const subject = PROPERTY_WORDS[property] ?? property;
  if (!after) return `${subject} cleared`;
  return before ? `${subject} changed from ${before} to ${after}` : `${subject} set to ${after}`;
}

const columns: Column<Entry>[] = [
  timeColumn('at', 'When', ({ updatedAt }) => toIsoTime(updatedAt)),
  { id: 'change', header: 'Change', wrap: true, value: describe },
  { id: 'reason', header: 'Reason', wrap: true, value: ({ reason }) => reason },
  { id: 'by', header: 'By', value: ({ changedBy }) => changedBy },
];

export function AssetHistory({ asset }: { asset: FullAssetRecord }): ReactNode {
  const rows = asset.history.map((entry, id) => ({ ...entry, id }));
  return (
    <ListTable noun="change" label="History" rows={rows} columns={columns} rowId={({ id }) => id} />
  );
}
