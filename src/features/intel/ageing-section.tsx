import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { z } from 'zod';
import type { AgeingSettings } from '#contract/routes/intel/standing.ts';
import { AGEING_KINDS, type AgeingKind, DEFAULT_PERIODS } from '#contract/terms/intel.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { IconButton } from '#src/ui/controls/button.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { actionsColumn, type Column } from '#src/ui/table/columns.tsx';
import { countOf } from '#src/ui/text/format.ts';

type Periods = AgeingSettings['periods'];

/** One source, or all of them where `id` is absent. */
interface Row {
  id?: number;
  name: string;
  periods: Partial<Periods>;
  inherited: Periods;
}

const LABELS: Record<AgeingKind, string> = {
  address: 'Addresses',
  domain: 'Domains and e-mail',
  url: 'URLs',
  hash: 'Hashes and others',
};

const WHOLE_DAYS = 'Enter a whole number of days, or 0 for never';
const days = z.int(WHOLE_DAYS).min(0, WHOLE_DAYS).nullish();
const schema = z.object({ periods: z.partialRecord(z.enum(AGEING_KINDS), days) });

const describe = (period: number): string => (period === 0 ? 'Never' : countOf(period, 'day'));

function PeriodsDialog({ row, onClose }: { row: Row; onClose: () => void }): ReactNode {
  const save = useEdit('PUT /api/v1/intel/ageing', 'Periods saved');
  return (
    <FormDialog
      title={`Ageing for ${row.id === undefined ? 'all sources' : row.name}`}
      description="The days after which an indicator has faded. 0 is never."
      schema={schema}
      defaults={{ periods: row.periods }}
      submit="Save"
      onSubmit={({ periods }) => {
        const given = Object.entries(periods).filter(([, period]) => typeof period === 'number');
        return save.submit({ source: row.id, periods: Object.fromEntries(given) });
      }}
      onClose={onClose}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        {AGEING_KINDS.map((kind) => (
          <TextField
            key={kind}
            type="number"
            min={0}
            name={`periods.${kind}`}
            label={LABELS[kind]}
            hint={`If empty: ${describe(row.inherited[kind]).toLowerCase()}`}
          />
        ))}
      </div>
    </FormDialog>
  );
}

function EditButton({ row }: { row: Row }): ReactNode {
  const show = useDialog();
  if (!useCan('admin')) return null;
  return (
    <IconButton
      icon={Pencil}
      size="small"
      label={`Change the periods of ${row.name}`}
      onClick={() => show((close) => <PeriodsDialog row={row} onClose={close} />)}
    />
  );
}

function periodColumn(kind: AgeingKind): Column<Row> {
  const value = (row: Row): string => describe(row.periods[kind] ?? row.inherited[kind]);
  const cell = (row: Row): ReactNode => (
    <span className={kind in row.periods ? 'font-medium' : 'text-muted'}>{value(row)}</span>
  );
  return { id: kind, header: LABELS[kind], value, cell };
}

const columns: Column<Row>[] = [
  { id: 'name', header: 'Source', value: (row) => row.name },
  ...AGEING_KINDS.map(periodColumn),
  actionsColumn((row) => <EditButton row={row} />),
];

function toRows({ periods, sources }: AgeingSettings): Row[] {
  return [
    { name: 'All sources', periods, inherited: DEFAULT_PERIODS },
    ...sources.map((source) => ({ ...source, inherited: periods })),
  ];
}

export function AgeingSection(): ReactNode {
  const settings = useRead('GET /api/v1/intel/ageing', {});
  return (
    <Intro text="An indicator keeps its full points for half its period after it was last reported, and then fades to none. A publisher’s own expiry wins, and an analyst’s verdict never fades. Only an admin can change the periods.">
      <ListTable
        noun="row"
        label="Ageing periods"
        rows={settings.data && toRows(settings.data)}
        query={settings}
        columns={columns}
        rowId={(row) => row.id ?? 'all'}
      />
    </Intro>
  );
}
