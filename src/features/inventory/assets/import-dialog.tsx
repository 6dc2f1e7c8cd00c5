import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import type { FieldValues, DefaultValues } from 'react-hook-form';
import { toast } from 'sonner';
import type { z } from 'zod';
import type { ImportOutcome } from '#contract/routes/attack-surface/vendors.ts';
import { useRefresh } from '#src/api/hooks.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Field } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Dialog, DialogButtons } from '#src/ui/overlays/dialog.tsx';
import { countOf, formatNumber, revealHidden } from '#src/ui/text/format.ts';

const MOST_SHOWN = 200;

export function FileField({ label, hint }: { label: string; hint: string }): ReactNode {
  return (
    <Field name="file" label={label} hint={hint}>
      {({ value: _file, onChange, ...control }) => (
        <input
          {...control}
          type="file"
          accept=".csv,.tsv,.txt,.xlsx"
          onChange={(event) => onChange(event.target.files?.[0] ?? null)}
          className={clsx(
            'text-muted file:mr-3 file:h-8 file:rounded-md file:border',
            'file:border-border-strong file:bg-surface-raised file:px-3 file:font-medium',
            'file:text-text hover:file:bg-surface-hover',
          )}
        />
      )}
    </Field>
  );
}

function summarise(noun: string, { added, updated }: ImportOutcome): string {
  return `${countOf(added, noun)} added${updated > 0 ? `, ${formatNumber(updated)} updated` : ''}`;
}

interface ImportDialogProps<Values extends FieldValues> {
  title: string;
  noun: string;
  schema: z.ZodType<FieldValues, Values>;
  defaults: DefaultValues<NoInfer<Values>>;
  submit: string;
  draft?: string;
  send: (values: Values) => Promise<ImportOutcome>;
  onClose: () => void;
  children: ReactNode;
}

/** A form that sends rows. It stays open to name any that could not be read. */
export function ImportDialog<Values extends FieldValues>(
  props: ImportDialogProps<Values>,
): ReactNode {
  const { title, noun, send, onClose, ...form } = props;
  const [outcome, setOutcome] = useState<ImportOutcome>();
  const refresh = useRefresh();

  async function submit(values: Values): Promise<void> {
    const result = await send(values);
    void refresh();
    if (result.rejected.length > 0) return setOutcome(result);
    toast.success(summarise(noun, result));
    onClose();
  }

  return (
    <Dialog title={title} onClose={onClose}>
      {outcome ? (
        <>
          <Notice tone="warning">
            {summarise(noun, outcome)}. {countOf(outcome.rejected.length, 'problem')} to mend:
          </Notice>
          <ul className="max-h-64 divide-y overflow-y-auto">
            {outcome.rejected.slice(0, MOST_SHOWN).map(({ position, message }, index) => (
              <li key={index} className="py-1.5 wrap-anywhere">
                <span className="text-muted">{position}:</span> {revealHidden(message)}
              </li>
            ))}
          </ul>
          <DialogButtons>
            <Button variant="primary" onClick={onClose}>
              Done
            </Button>
          </DialogButtons>
        </>
      ) : (
        <Form {...form} onSubmit={submit} onCancel={onClose} />
      )}
    </Dialog>
  );
}
