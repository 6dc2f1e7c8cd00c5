import { Ban, Sprout, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { SeedRecord } from '#contract/routes/attack-surface/seeds.ts';
import { ASSET_TYPE_LABELS } from '#contract/terms/inventory.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan, useDenied } from '#src/api/session.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { Select } from '#src/ui/controls/inputs.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded, Skeleton, State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { InventoryPage, useVendor } from '../inventory-page.tsx';
import { AddSeedsDialog, SeedLoss } from './seed-dialogs.tsx';

const ARCHIVE_DAYS = [30, 60, 90, 180, 365];

const columns: Column<SeedRecord>[] = [
  {
    id: 'name',
    header: 'Value',
    sort: 'asc',
    value: ({ name }) => name,
    cell: ({ name, asset }) => (
      <ValueLink value={name} to={asset ? pages.asset(asset) : undefined} />
    ),
  },
  {
    id: 'type',
    header: 'Type',
    sort: 'asc',
    value: ({ type }) => (type === 'ORGANIZATION' ? 'Registrant' : ASSET_TYPE_LABELS[type]),
  },
  { id: 'createdBy', header: 'Added by', value: ({ createdBy }) => createdBy },
  timeColumn('createdAt', 'Added', ({ createdAt }) => createdAt, { precision: 'day' }),
];

function SeedTable({ excluded, empty }: { excluded: boolean; empty: ReactNode }): ReactNode {
  const noun = excluded ? 'exclusion' : 'seed';
  const vendor = useVendor();
  const remove = useEdit(
    'DELETE /api/v1/inventory/seeds/:id',
    excluded ? 'Exclusion removed' : 'Seed removed',
  );
  const confirm = useConfirm();
  const canEdit = useCan('analyst');
  const askToRemove = (seed: SeedRecord): void =>
    confirm({
      title: `Remove the ${noun} ${seed.name}?`,
      body: excluded ? 'Discovery may list what it kept out.' : <SeedLoss seed={seed} />,
      action: 'Remove',
      run: () => remove.submit({ id: seed.id }),
    });
  const removal = actionsColumn<SeedRecord>((seed) => (
    <IconButton
      icon={Trash2}
      size="small"
      label={`Remove ${seed.name}`}
      onClick={() => askToRemove(seed)}
    />
  ));

  return (
    <RouteTable
      plain
      name={`${noun}s`}
      noun={noun}
      route="GET /api/v1/inventory/seeds"
      input={{ vendor, excluded }}
      columns={canEdit ? [...columns, removal] : columns}
      rowId={({ id }) => id}
      sort={{ by: 'name', order: 'asc' }}
      empty={empty}
    />
  );
}

function Archiving(): ReactNode {
  const status = useRead('GET /api/v1/inventory/status', { vendor: useVendor() });
  const save = useEdit('PUT /api/v1/inventory/archiving', 'Archiving saved');
  const canEdit = useCan('analyst');
  return (
    <Section
      title="Archiving"
      description={
        'For your assets and your vendors’ alike. An archived asset returns when it ' +
        'is seen again. Seeds, and assets whose state someone set, are left alone.'
      }
    >
      <Loaded query={status} skeleton={<Skeleton className="h-8 w-72" />}>
        {({ archiveAfterDays }) => {
          const choices = [...new Set([...ARCHIVE_DAYS, archiveAfterDays ?? []].flat())].sort(
            (a, b) => a - b,
          );
          return (
            <Select
              aria-label="Archive unseen assets"
              className="max-w-72"
              disabled={!canEdit}
              value={(save.pending ? save.pending.afterDays : archiveAfterDays) ?? ''}
              options={[
                { value: '', label: 'Never archive' },
                ...choices.map((days) => ({
                  value: String(days),
                  label: `Archive after ${days} days unseen`,
                })),
              ]}
              onChange={({ target }) => save.run({ afterDays: Number(target.value) || null })}
            />
          );
        }}
      </Loaded>
    </Section>
  );
}

export function SeedsPage(): ReactNode {
  const vendor = useVendor();
  const [url, changeUrl] = useUrlState();
  const denied = useDenied('analyst');
  const adding = url.get('add');
  const setAdding = (add?: string): void => changeUrl({ add }, { replace: true });

  return (
    <InventoryPage
      actions={
        <Button
          variant="primary"
          icon={Sprout}
          disabledReason={denied}
          onClick={() => setAdding('seeds')}
        >
          Add seeds
        </Button>
      }
    >
      <Section
        title="Seeds"
        description="What is known to belong. Discovery follows them through stored data, and again whenever more arrives."
      >
        <SeedTable
          excluded={false}
          empty={
            <State icon={Sprout} title="No seeds yet">
              A main domain and an address block are a good start.
            </State>
          }
        />
      </Section>
      <Section
        title="Exclusions"
        description="What lies under a seed but does not belong, such as customers’ subdomains."
        actions={
          <Button icon={Ban} disabledReason={denied} onClick={() => setAdding('exclusions')}>
            Add exclusions
          </Button>
        }
      >
        <SeedTable excluded empty={<p className="px-4 py-3 text-muted">Nothing is excluded.</p>} />
      </Section>
      <Archiving />
      {adding && !denied && (
        <AddSeedsDialog
          vendor={vendor}
          excluded={adding === 'exclusions'}
          onClose={() => setAdding()}
        />
      )}
    </InventoryPage>
  );
}
