// What a value's page shows of lists.
import { Ban, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { toast } from 'sonner';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import type { ListEntry } from '#contract/routes/intel/lists.ts';
import { DAY_MS, toIsoTime } from '#contract/time.ts';
import type { Value } from '#contract/values/values.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { SelectField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Fact } from '#src/ui/layout/facts.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { countOf, revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';

const schema = z.object({ days: z.string(), list: z.string(), note: z.string().max(200) });

const periods = [
  ...[1, 7, 30, 90, 365].map((days) => ({
    value: String(days),
    label: `In ${countOf(days, 'day')}`,
  })),
  { value: '', label: 'Never' },
];

function usePlacement({ text }: Value) {
  return useRead(
    'GET /api/v1/blocks',
    { value: text },
    { poll: ({ lists, blocks }) => lists.length + blocks.length > 0 && 10_000 },
  );
}

function remarkOn(entry: ListEntry, { text }: Value): string {
  if (entry.state === 'held') return 'held back';
  if (entry.state === 'over') return 'left out for size';
  return entry.value === text ? '' : `as ${entry.value}`;
}

function BlockDialog({ value, onClose }: { value: Value; onClose: () => void }): ReactNode {
  const block = useEdit('POST /api/v1/blocks');
  const lists = useRead('GET /api/v1/lists', { size: 250 }).data?.results;
  const options = [
    { value: '', label: 'Every list that draws on everything' },
    ...(lists ?? []).map(({ id, name }) => ({ value: id, label: name })),
  ];

  async function submit({ days, list, note }: z.input<typeof schema>): Promise<void> {
    const expiresAt = days ? toIsoTime(Date.now() + Number(days) * DAY_MS) : undefined;
    const placed = await block.submit({
      value: value.text,
      list: list || undefined,
      expiresAt,
      note,
    });
    const held = placed.lists.find(({ entry }) => entry.state === 'held');
    const listed = placed.lists.filter(({ entry }) => entry.state === 'listed');
    if (held) {
      toast.warning(
        `Held back from “${held.name}” until it is released. ${held.entry.holdDetail}.`,
      );
    } else if (listed.length > 0) {
      toast.success(`Blocked. It is on ${countOf(listed.length, 'list')}.`);
    } else {
      toast.warning(
        'The block is saved, but no list holds it yet. A list may be busy, or its rule may refuse it.',
      );
    }
  }

  return (
    <FormDialog
      title={`Block ${value.text}`}
      description="Readers get it at their next fetch. Its verdict stays as it is."
      schema={schema}
      defaults={{ days: '30', list: '', note: '' }}
      submit="Block"
      onSubmit={submit}
      onClose={onClose}
    >
      {lists?.length === 0 && (
        <Notice tone="warning">There is no list yet. An admin creates one under Lists.</Notice>
      )}
      <SelectField name="days" label="Expires" options={periods} />
      <SelectField name="list" label="On" options={options} />
      <TextField name="note" label="Reason" hint="Optional. It shows in the list’s history." />
    </FormDialog>
  );
}

function BlockButton({ value, isBlocked }: { value: Value; isBlocked: boolean }): ReactNode {
  const showDialog = useDialog();
  const unblock = useEdit('DELETE /api/v1/blocks', 'Block taken back');
  const ask = (): void => showDialog((close) => <BlockDialog value={value} onClose={close} />);
  return (
    <Button
      variant="ghost"
      size="small"
      className="first:-ml-2"
      icon={isBlocked ? Undo2 : Ban}
      onClick={isBlocked ? () => unblock.run({ value: value.text }) : ask}
    >
      {isBlocked ? 'Unblock' : 'Block'}
    </Button>
  );
}

export function ListsFact({ value }: { value: Value }): ReactNode {
  const { data, error } = usePlacement(value);
  const canBlock = useCan('analyst');
  if (error) return <Fact label="Lists">Could not be read</Fact>;
  const { lists = [], blocks = [] } = data ?? {};
  if (lists.length + blocks.length === 0 && !canBlock) return null;
  return (
    <>
      <Fact label="Lists">
        <span className="-mt-0.5 flex min-h-6 flex-wrap items-center gap-1">
          {lists.map(({ id, name, entry }, index) => (
            <span key={id} title={entry.holdDetail ?? entry.why}>
              <Link className="link" to={pages.list(id, { tab: entry.state, filter: entry.value })}>
                {revealHidden(name)}
              </Link>
              {remarkOn(entry, value) && (
                <span className="text-muted"> ({remarkOn(entry, value)})</span>
              )}
              {index < lists.length - 1 && ','}
            </span>
          ))}
          {canBlock && <BlockButton value={value} isBlocked={blocks.length > 0} />}
        </span>
      </Fact>
      {blocks.map(({ list, blockedBy, note, expiresAt }) => (
        <Fact key={list?.id ?? ''} label={list ? `Blocked on ${list.name} until` : 'Blocked until'}>
          <span title={`By ${blockedBy}${note && `: ${note}`}`}>
            {expiresAt ? <Time value={expiresAt} /> : 'It is unblocked'}
          </span>
        </Fact>
      ))}
    </>
  );
}
