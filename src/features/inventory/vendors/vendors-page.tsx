import { Building2, Pencil, Plus, ShieldAlert, Sprout, Trash2, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { VendorRecord } from '#contract/routes/attack-surface/vendors.ts';
import { VENDOR_TIER_LABELS } from '#contract/terms/inventory.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuItem, MenuSeparator, RowMenu } from '#src/ui/overlays/menu.tsx';
import { actionsColumn, type Column, numberColumn } from '#src/ui/table/columns.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { optionsOf } from '../assets/asset-parts.tsx';
import { InventoryPage } from '../inventory-page.tsx';
import { AddVendorDialog, EditVendorDialog, ImportVendorsDialog } from './vendor-dialogs.tsx';

function VendorMenu({ vendor }: { vendor: VendorRecord }): ReactNode {
  const { id, name, assets } = vendor;
  const remove = useEdit('DELETE /api/v1/vendors/:id', 'Vendor deleted');
  const denied = useDenied('analyst');
  const confirm = useConfirm();
  const show = useDialog();
  const askToDelete = (): void =>
    confirm({
      title: `Delete ${name}?`,
      body: `Its seeds, candidates and ${countOf(assets, 'approved asset')} go with it, and so do their findings and alerts. Imported data stays.`,
      action: 'Delete',
      run: () => remove.submit({ id }),
    });
  return (
    <RowMenu label={`Actions for ${name}`}>
      <MenuItem icon={ShieldAlert} to={pages.attackSurface(id)}>
        Priorities
      </MenuItem>
      <MenuItem icon={Sprout} to={pages.seeds(id)}>
        Seeds
      </MenuItem>
      <MenuItem
        icon={Pencil}
        disabledReason={denied}
        onSelect={() => show((close) => <EditVendorDialog vendor={vendor} onClose={close} />)}
      >
        Edit
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Trash2} danger disabledReason={denied} onSelect={askToDelete}>
        Delete
      </MenuItem>
    </RowMenu>
  );
}

const columns: Column<VendorRecord>[] = [
  {
    id: 'name',
    header: 'Vendor',
    sort: 'asc',
    value: ({ name }) => name,
    cell: ({ id, name }) => (
      <Link className="row-link" to={pages.inventory({ vendor: id })}>
        {name}
      </Link>
    ),
  },
  { id: 'tier', header: 'Tier', sort: 'asc', value: ({ tier }) => VENDOR_TIER_LABELS[tier] },
  { id: 'owner', header: 'Owner', sort: 'asc', value: ({ owner }) => owner },
  {
    id: 'seeds',
    header: 'Seeds',
    value: ({ seeds }) => seeds,
    cell: ({ id, seeds }) => (
      <Link className="link block max-w-96 truncate font-mono" to={pages.seeds(id)}>
        {seeds.join(', ') || 'None'}
      </Link>
    ),
  },
  numberColumn('assets', 'Approved assets', ({ assets }) => assets),
  numberColumn('candidates', 'To review', ({ candidates }) => candidates, {
    cell: ({ id, candidates }) =>
      candidates > 0 ? (
        <Link className="link" to={pages.reviewQueue(id)}>
          {formatNumber(candidates)}
        </Link>
      ) : (
        0
      ),
  }),
  actionsColumn((vendor) => <VendorMenu vendor={vendor} />),
];

export function VendorsPage(): ReactNode {
  const [url, changeUrl] = useUrlState();
  const denied = useDenied('analyst');
  const show = useDialog();
  const setAdding = (add?: string): void => changeUrl({ add }, { replace: true });

  return (
    <InventoryPage
      unscoped
      actions={
        <>
          <Button
            icon={Upload}
            disabledReason={denied}
            onClick={() => show((close) => <ImportVendorsDialog onClose={close} />)}
          >
            Import vendors
          </Button>
          <Button
            variant="primary"
            icon={Plus}
            disabledReason={denied}
            onClick={() => setAdding('vendor')}
          >
            Add a vendor
          </Button>
        </>
      }
    >
      <RouteTable
        route="GET /api/v1/vendors"
        input={{}}
        noun="vendor"
        columns={columns}
        rowId={({ id }) => id}
        sort={{ by: 'name', order: 'asc' }}
        filters={[{ name: 'tier', label: 'Tier', options: optionsOf(VENDOR_TIER_LABELS) }]}
        empty={
          <State icon={Building2} title="No vendors yet">
            Add a vendor by its domains, or a whole list from a CSV or xlsx file. Each gets an
            inventory of its own.
          </State>
        }
      />
      {url.has('add') && !denied && <AddVendorDialog onClose={() => setAdding()} />}
    </InventoryPage>
  );
}
