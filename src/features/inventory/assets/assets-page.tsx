import { Boxes, Check, Pencil, Plus, Sprout, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { AssetRecord } from '#contract/routes/attack-surface/asset-record.ts';
import { ASSET_TYPE_LABELS, ASSET_TYPES } from '#contract/terms/inventory.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan, useDenied } from '#src/api/session.ts';
import { QueryTable } from '#src/entity/tables.tsx';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import type { Selection } from '#src/ui/table/data-table.tsx';
import { Stat, Stats } from '#src/ui/text/stat.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { stateChange } from '../edits.ts';
import { InventoryPage, useVendor } from '../inventory-page.tsx';
import { AddAssetsDialog } from './add-assets-dialog.tsx';
import { assetColumns } from './asset-parts.tsx';
import { filtersOf, searchAssets, useFacets } from './asset-search.ts';
import { EditAssetsDialog } from './edit-assets-dialog.tsx';
import { SavedSearches } from './saved-searches.tsx';

const APPROVED = { name: 'state', operator: 'EQ', value: 'CONFIRMED' };

function ApprovedCounts({ vendor }: { vendor: number | undefined }): ReactNode {
  const { data, error } = useRead('POST /v1/globalinventory/search', {
    vendor,
    filters: APPROVED,
    size: 1,
    idsOnly: true,
  });
  if (error || data?.totalElements === 0) return null;
  const counts = data?.facets.find(({ name }) => name === 'type')?.values;
  return (
    <div className="*:grid-cols-4 max-sm:hidden xl:*:grid-cols-8">
      <Stats>
        {ASSET_TYPES.map((type) => (
          <Stat
            key={type}
            label={`${ASSET_TYPE_LABELS[type]}${type === 'IP_ADDRESS' ? 'es' : 's'}`}
            value={counts && (counts.find(({ value }) => value === type)?.count ?? 0)}
            hint="approved"
            to={pages.inventory({ vendor, type, state: 'CONFIRMED' })}
          />
        ))}
      </Stats>
    </div>
  );
}

function BulkActions({ rows, clear }: Selection<AssetRecord>): ReactNode {
  const update = useEdit('POST /v1/globalinventory/update', 'Assets updated');
  const show = useDialog();
  function decide(state: 'CONFIRMED' | 'DISMISSED'): void {
    update.run(stateChange(rows, state));
    clear();
  }
  const edit = (): void =>
    show((close) => <EditAssetsDialog assets={rows} several onDone={clear} onClose={close} />);
  return (
    <>
      <Button icon={Check} onClick={() => decide('CONFIRMED')}>
        Approve
      </Button>
      <Button icon={X} onClick={() => decide('DISMISSED')}>
        Dismiss
      </Button>
      <Button icon={Pencil} onClick={edit}>
        Edit
      </Button>
    </>
  );
}

export function AssetsPage(): ReactNode {
  const vendor = useVendor();
  const [url, changeUrl] = useUrlState();
  const show = useDialog();
  const denied = useDenied('analyst');
  const canEdit = useCan('analyst');
  const searches = useRead('GET /v1/globalinventory/savedsearches', {}).data ?? [];
  const saved = searches.find(({ savedSearchID }) => savedSearchID === Number(url.get('saved')));
  const filters = filtersOf(url, saved?.filters);
  const facets = useFacets(vendor, url, saved?.filters);
  const savedChip = saved && {
    label: `Search: ${saved.savedSearchName}`,
    onRemove: () => changeUrl({ saved: undefined }),
  };
  const addSeeds = (
    <ButtonLink variant="primary" icon={Sprout} to={pages.addSeed(vendor)}>
      Add seeds
    </ButtonLink>
  );

  return (
    <InventoryPage
      actions={
        <>
          <Button
            icon={Plus}
            disabledReason={denied}
            onClick={() => show((close) => <AddAssetsDialog vendor={vendor} onClose={close} />)}
          >
            Add assets
          </Button>
          {canEdit && addSeeds}
        </>
      }
    >
      <ApprovedCounts vendor={vendor} />
      <QueryTable
        noun="asset"
        queryKey={['assets', vendor, filters]}
        load={(params, signal) => searchAssets({ vendor, filters }, params, signal)}
        maxSize={1000}
        columns={assetColumns}
        rowId={({ uuid }) => uuid}
        sort={{ by: 'type', order: 'asc' }}
        filters={facets}
        chips={savedChip ? [savedChip] : []}
        toolbar={
          <SavedSearches vendor={vendor} searches={searches} open={saved} filters={filters} />
        }
        bulkActions={canEdit ? (selection) => <BulkActions {...selection} /> : undefined}
        empty={
          <State
            icon={Boxes}
            title="No assets yet"
            action={
              canEdit && <ButtonLink to={pages.addSeed(vendor)}>Start from a domain</ButtonLink>
            }
          >
            Give a few domains as seeds. Spoor finds their hosts, addresses and certificates in your
            stored data, and says why each belongs.
          </State>
        }
      />
    </InventoryPage>
  );
}
