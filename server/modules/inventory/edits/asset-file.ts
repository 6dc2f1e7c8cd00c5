import type { Property } from '#contract/routes/attack-surface/inventory.ts';
import { LABEL_NOUNS, LABEL_KINDS } from '#contract/terms/labels.ts';
import type { TableRow } from '#server/importers/table.ts';
import {
  type Identity,
  readGivenAsset,
  requireOwnable,
} from '#server/modules/inventory/identity.ts';
import { readEach, type Rejected } from '#server/modules/inventory/rejections.ts';
import type { Label } from '#server/modules/workspace/labels.ts';
import { type Edit, findLabel, readEdit } from './properties.ts';

export const ASSET_LAYOUT = {
  columns: {
    name: [
      'asset',
      'asset name',
      'name',
      'value',
      'host',
      'hostname',
      'host name',
      'fqdn',
      'domain',
      'domain name',
      'ip',
      'ip address',
      'address',
      'url',
    ],
    type: ['type', 'asset type', 'kind'],
    state: ['state'],
    priority: ['priority'],
    tag: ['tags', 'tag'],
    brand: ['brands', 'brand'],
    organization: [
      'business units',
      'business unit',
      'organizations',
      'organization',
      'organisations',
      'organisation',
    ],
    primaryContact: ['primary contact', 'contact', 'owner'],
    externalID: ['external id'],
    note: ['note', 'notes', 'comment'],
  },
  required: ['name'],
} as const;

type AssetRow = TableRow<keyof typeof ASSET_LAYOUT.columns>;

const PLAIN_COLUMNS = ['state', 'priority', 'primaryContact', 'externalID', 'note'] as const;

/** What one row says of one asset. */
export interface AssetEntry {
  position: string;
  asset: Identity;
  edit: Edit;
  /** It comes from a bare list of names, which has no columns. */
  isBare: boolean;
}

/** Without a header, every word of a row is an asset. */
function entriesOf(row: AssetRow): { position: string; name: string; row: AssetRow }[] {
  const names = row.header
    ? [row.get('name')]
    : row.cells.flatMap((cell) => cell.split(/[\s,;]+/)).filter(Boolean);
  return names.map((name) => ({ position: row.position, name, row }));
}

/** A row with a label that does not exist is imported without it, and is listed among the rejected. */
export function readAssetRows(
  rows: readonly AssetRow[],
  known: readonly Label[],
): { entries: AssetEntry[]; rejected: Rejected[] } {
  const unlabelled: Rejected[] = [];

  function labelsOf(row: AssetRow): Property[] {
    return LABEL_KINDS.flatMap((kind) => {
      const cell = row.get(kind);
      const names = findLabel(known, kind, cell)
        ? [cell]
        : cell.split(/\s*[,;|]\s*/).filter(Boolean);
      return names.flatMap((value) => {
        if (findLabel(known, kind, value)) return [{ name: kind, value }];
        unlabelled.push({
          position: row.position,
          message: `There is no ${LABEL_NOUNS[kind]} "${value}", so it was left off.`,
        });
        return [];
      });
    });
  }

  const { accepted, rejected } = readEach(rows.flatMap(entriesOf), ({ position, name, row }) => {
    const asset = readGivenAsset({ name, type: row.get('type') });
    requireOwnable(asset);
    const plain = PLAIN_COLUMNS.filter((column) => row.get(column)).map((column) => ({
      name: column,
      value: row.get(column),
    }));
    const edit = readEdit([...plain, ...labelsOf(row)], known);
    return { position, asset, edit, isBare: !row.header };
  });
  return { entries: accepted, rejected: [...rejected, ...unlabelled] };
}
