import { Palette, Pencil, Plus, Tag as TagIcon, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LabelInUse } from '#contract/routes/workspace/workspace.ts';
import { LABEL_NOUNS, type LabelKind } from '#contract/terms/labels.ts';
import { useRead } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Intro } from '#src/ui/layout/intro.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuItem, RowMenu } from '#src/ui/overlays/menu.tsx';
import { actionsColumn, type Column, timeColumn } from '#src/ui/table/columns.tsx';
import type { Selection } from '#src/ui/table/data-table.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { Tag } from '#src/ui/text/tag.tsx';
import {
  colorName,
  EditLabelDialog,
  NewLabelsDialog,
  RecolorDialog,
  TAG_TYPE_LABELS,
} from './label-dialogs.tsx';
import { useLabelEdits } from './label-edits.ts';

const PURPOSES: Record<LabelKind, string> = {
  tag: 'Tags label assets or alerts. Each lends its colour to tags of the same name on values, artifacts and projects.',
  brand: 'Brands say which product or trade name an asset serves.',
  organization:
    'Business units say which team, division or subsidiary is responsible for an asset.',
};

/** "3 assets and 1 alert", or nothing. */
function describeUses(labels: readonly LabelInUse[]): string {
  const totals = new Map<string, number>();
  for (const { noun, count } of labels.flatMap(({ uses }) => uses)) {
    totals.set(noun, (totals.get(noun) ?? 0) + count);
  }
  return [...totals].map(([noun, count]) => countOf(count, noun)).join(' and ');
}

function useAskToDelete(kind: LabelKind): (labels: LabelInUse[], after?: () => void) => void {
  const { remove } = useLabelEdits(kind);
  const confirm = useConfirm();
  const noun = LABEL_NOUNS[kind];
  return (labels, after) => {
    const [only] = labels.length === 1 ? labels : [];
    const used = labels.filter(({ uses }) => uses.length > 0);
    const lines = used.map((label) => (
      <p key={label.id}>
        {label.name} will be taken off {describeUses([label])}.
      </p>
    ));
    confirm({
      title: `Delete ${only?.name ?? countOf(labels.length, noun)}?`,
      body: used.length > 0 ? lines : `No asset or alert carries ${only ? 'it' : 'them'}.`,
      action: `Delete ${only ? noun : `${noun}s`}`,
      run: () => remove(labels.map(({ id }) => ({ id }))).then(after),
    });
  };
}

function LabelMenu({ kind, label }: { kind: LabelKind; label: LabelInUse }): ReactNode {
  const [show, askToDelete] = [useDialog(), useAskToDelete(kind)];
  const edit = (): void =>
    show((close) => <EditLabelDialog kind={kind} label={label} onClose={close} />);
  return (
    <RowMenu label={`Actions for ${label.name}`}>
      <MenuItem icon={Pencil} onSelect={edit}>
        {kind === 'tag' ? 'Rename or recolour' : 'Rename'}
      </MenuItem>
      <MenuItem danger icon={Trash2} onSelect={() => askToDelete([label])}>
        Delete
      </MenuItem>
    </RowMenu>
  );
}

const tagColumns: Column<LabelInUse>[] = [
  { id: 'color', header: 'Colour', value: ({ color }) => color && colorName(color), sort: 'asc' },
  {
    id: 'type',
    header: 'Applies to',
    value: ({ type }) => type && TAG_TYPE_LABELS[type],
    sort: 'asc',
  },
];

function columnsFor(kind: LabelKind, canEdit: boolean): Column<LabelInUse>[] {
  const drawName = ({ name, color }: LabelInUse): ReactNode =>
    color ? <Tag name={name} color={color} /> : <span className="font-medium">{name}</span>;
  return [
    { id: 'name', header: 'Name', value: (row) => row.name, cell: drawName, sort: 'asc' },
    ...(kind === 'tag' ? tagColumns : []),
    { id: 'uses', header: 'Used by', value: (row) => describeUses([row]) },
    timeColumn('updatedAt', 'Changed', (row) => new Date(row.updatedAt).toISOString()),
    ...(canEdit ? [actionsColumn<LabelInUse>((row) => <LabelMenu kind={kind} label={row} />)] : []),
  ];
}

function LabelsSection({ kind }: { kind: LabelKind }): ReactNode {
  const labels = useRead('GET /api/v1/labels', { kind });
  const [show, askToDelete, denied] = [useDialog(), useAskToDelete(kind), useDenied('admin')];

  const bulkActions = ({ rows, clear }: Selection<LabelInUse>): ReactNode => (
    <>
      {kind === 'tag' && (
        <Button
          icon={Palette}
          onClick={() => show((close) => <RecolorDialog labels={rows} onClose={close} />)}
        >
          Recolour
        </Button>
      )}
      <Button icon={Trash2} onClick={() => askToDelete(rows, clear)}>
        Delete
      </Button>
    </>
  );
  const add = (
    <Button
      variant="primary"
      icon={Plus}
      disabledReason={denied}
      onClick={() => show((close) => <NewLabelsDialog kind={kind} onClose={close} />)}
    >
      Add {LABEL_NOUNS[kind]}s
    </Button>
  );
  return (
    <Intro text={PURPOSES[kind]} action={add}>
      <ListTable
        noun={LABEL_NOUNS[kind]}
        rows={labels.data?.results}
        query={labels}
        columns={columnsFor(kind, !denied)}
        rowId={(row) => row.id}
        sort={{ by: 'name', order: 'asc' }}
        bulkActions={denied ? undefined : bulkActions}
        empty={
          <State icon={TagIcon} title={`No ${LABEL_NOUNS[kind]}s yet`}>
            An admin can add several at once, one on each line.
          </State>
        }
      />
    </Intro>
  );
}

export const TagsSection = (): ReactNode => <LabelsSection kind="tag" />;
export const BrandsSection = (): ReactNode => <LabelsSection kind="brand" />;
export const BusinessUnitsSection = (): ReactNode => <LabelsSection kind="organization" />;
