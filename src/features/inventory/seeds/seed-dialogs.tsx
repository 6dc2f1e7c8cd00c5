import type { ReactNode } from 'react';
import { z } from 'zod';
import type { SeedRecord } from '#contract/routes/attack-surface/seeds.ts';
import { ASSET_TYPE_LABELS } from '#contract/terms/inventory.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { TextareaField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { splitValues } from '../edits.ts';

const schema = z.object({ values: z.string().trim().min(1) });

interface AddSeedsProps {
  vendor: number | undefined;
  excluded: boolean;
  onClose: () => void;
}

export function AddSeedsDialog({ vendor, excluded, onClose }: AddSeedsProps): ReactNode {
  const add = useEdit(
    'POST /api/v1/inventory/seeds',
    excluded ? 'Exclusions added' : 'Seeds added',
  );
  return (
    <FormDialog
      title={excluded ? 'Add exclusions' : 'Add seeds'}
      description={
        excluded
          ? 'Discovery leaves these out, with all beneath or inside them.'
          : 'Discovery starts from these. It reads stored data, and contacts nobody.'
      }
      draft={`add ${excluded ? 'exclusions' : 'seeds'} ${vendor}`}
      schema={schema}
      defaults={{ values: '' }}
      submit="Add"
      onSubmit={({ values }) => add.submit({ vendor, excluded, values: splitValues(values) })}
      onClose={onClose}
    >
      <TextareaField
        name="values"
        label={excluded ? 'Exclusions' : 'Seeds'}
        rows={6}
        className="font-mono"
        spellCheck={false}
        placeholder={
          excluded
            ? 'customers.example.com\n192.0.2.128/25'
            : 'example.com\n192.0.2.0/24\nAS64496\nhostmaster@example.com\norg: Example Ltd'
        }
        hint={
          excluded
            ? 'One a line: domains, hosts, addresses or blocks.'
            : 'One a line: domains, hosts, addresses, blocks, AS numbers, contacts’ e-mail addresses, or a registrant’s name after “org:”.'
        }
      />
    </FormDialog>
  );
}

/** What goes when a seed does. */
export function SeedLoss({ seed }: { seed: SeedRecord }): ReactNode {
  const query = useRead('GET /api/v1/inventory/seeds/:id/assets', { id: seed.id });
  return (
    <Loaded query={query} skeleton={<Skeleton className="h-10" />}>
      {({ removed, kept }) => {
        const total = removed.reduce((sum, { count }) => sum + count, 0);
        const byType = removed.map(
          ({ type, count }) => `${ASSET_TYPE_LABELS[type]}: ${formatNumber(count)}`,
        );
        return (
          <>
            {total === 0
              ? 'No asset goes with it.'
              : `This removes ${countOf(total, 'asset')} (${byType.join(', ')}) with their findings and alerts, apart from any that another seed also leads to.`}
            {kept > 0 && ` ${countOf(kept, 'asset')} that someone edited will stay.`}
          </>
        );
      }}
    </Loaded>
  );
}
