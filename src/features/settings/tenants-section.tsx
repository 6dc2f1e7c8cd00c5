import { Gauge, Plus, UserPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tenant } from '#contract/routes/workspace/members.ts';
import { QUOTA_LABELS, type QuotaName } from '#contract/terms/quotas.ts';
import { useRead } from '#src/api/hooks.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuItem, RowMenu } from '#src/ui/overlays/menu.tsx';
import { actionsColumn, type Column, numberColumn, timeColumn } from '#src/ui/table/columns.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import { EditTenantDialog, InviteAdminDialog, NewTenantDialog } from './tenant-dialogs.tsx';

function TenantMenu({ tenant }: { tenant: Tenant }): ReactNode {
  const show = useDialog();
  return (
    <RowMenu label={`Actions for ${tenant.name}`}>
      <MenuItem
        icon={Gauge}
        onSelect={() => show((close) => <EditTenantDialog tenant={tenant} onClose={close} />)}
      >
        Edit name and limits
      </MenuItem>
      <MenuItem
        icon={UserPlus}
        onSelect={() => show((close) => <InviteAdminDialog tenant={tenant} onClose={close} />)}
      >
        Invite an admin
      </MenuItem>
    </RowMenu>
  );
}

function quotaColumn(name: QuotaName): Column<Tenant> {
  const cell = ({ counts, limits }: Tenant): ReactNode => (
    <>
      {formatNumber(counts[name])}
      <span className="text-muted"> of {formatNumber(limits.organization[name])}</span>
    </>
  );
  return numberColumn(name, QUOTA_LABELS[name], (row) => row.counts[name], { cell });
}

const columns: Column<Tenant>[] = [
  { id: 'name', header: 'Name', value: (row) => row.name, sort: 'asc' },
  numberColumn('members', 'Members', (row) => row.members),
  quotaColumn('search_web'),
  quotaColumn('search_api'),
  quotaColumn('basic_monitors'),
  timeColumn('createdAt', 'Created', (row) => row.createdAt, { precision: 'day' }),
  actionsColumn((row) => <TenantMenu tenant={row} />),
];

export function TenantsSection(): ReactNode {
  const tenants = useRead('GET /api/v1/tenants', {});
  const show = useDialog();
  const create = (
    <Button
      variant="primary"
      icon={Plus}
      onClick={() => show((close) => <NewTenantDialog onClose={close} />)}
    >
      New organization
    </Button>
  );
  return (
    <Intro
      text="Each organization has its own members and data. Organizations share only public projects and shared sources."
      action={create}
    >
      <ListTable
        noun="organization"
        rows={tenants.data?.results}
        query={tenants}
        columns={columns}
        rowId={(row) => row.id}
        sort={{ by: 'name', order: 'asc' }}
      />
    </Intro>
  );
}
