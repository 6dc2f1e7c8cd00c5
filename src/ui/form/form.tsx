import { zodResolver } from '@hookform/resolvers/zod';
import { type FormEvent, type ReactNode, useState } from 'react';
import {
  type DefaultValues,
  type FieldValues,
  FormProvider,
  type Path,
  useForm,
} from 'react-hook-form';
import type { z } from 'zod';
import { wordIssue } from '#contract/problems.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Dialog, DialogButtons, type DialogProps } from '#src/ui/overlays/dialog.tsx';
import { capitalize, errorMessage } from '#src/ui/text/format.ts';
import { type Conflict, ConflictNotice } from './conflict-notice.tsx';
import { mergeEdits } from './merge.ts';
import { useFormDraft } from './use-form-draft.ts';

interface FormProps<Values extends FieldValues> {
  schema: z.ZodType<FieldValues, Values>;
  defaults: DefaultValues<NoInfer<Values>>;
  /** The verb on the button. */
  submit: string;
  /**
   * Gets the values as entered, and those that the edit started from. If it throws, the form keeps
   * them and shows why; after an edit conflict it also merges in what the other person saved.
   */
  onSubmit: (values: Values, base: Values) => Promise<unknown>;
  /** Keeps what is typed under this name until it is saved or cancelled. Never for secrets. */
  draft?: string;
  onCancel?: () => void;
  /** Goes back to the defaults after a success, as a change of password should. */
  resets?: boolean;
  /** The button spans the form. */
  block?: boolean;
  children: ReactNode;
}

function fieldProblems(error: unknown): [name: string, message: string][] {
  const fields = error instanceof Error && 'fields' in error ? error.fields : undefined;
  return Object.entries(fields ?? {}).map(([name, message]) => [name, String(message)]);
}

const plainWording: z.core.$ZodErrorMap = (issue) =>
  issue.input === undefined || issue.input === '' ? 'Fill this in' : wordIssue(issue);

function storedValuesIn(error: unknown): FieldValues | undefined {
  return error instanceof Error && 'current' in error ? (error.current as FieldValues) : undefined;
}

function labelOf(form: HTMLFormElement, name: string): string {
  const control = form.querySelector<HTMLInputElement>(`[name="${name}"]`);
  return control?.labels?.[0]?.textContent ?? capitalize(name);
}

export function Form<Values extends FieldValues>(props: FormProps<Values>): ReactNode {
  const { schema, defaults, submit, onSubmit, onCancel, resets, block, children } = props;
  const form = useForm<Values>({
    defaultValues: defaults,
    resolver: zodResolver(schema, { error: plainWording }, { raw: true }),
  });
  const { errors, isSubmitting } = form.formState;

  const draft = useFormDraft(form, props.draft, defaults as Values);
  const [conflict, setConflict] = useState<Conflict>();

  function startOver(): void {
    setConflict(undefined);
    draft.load(defaults as Values, defaults as Values);
  }

  function mergeIn(stored: FieldValues, message: string, element: HTMLFormElement): void {
    const { merged, clashes } = mergeEdits(draft.base(), form.getValues(), stored);
    draft.load(merged, { ...draft.base(), ...stored });
    setConflict({
      message,
      clashes: clashes.map(([name, theirs]) => ({
        label: labelOf(element, name),
        theirs: [theirs].flat().join(', '),
      })),
    });
  }

  function cancel(): void {
    draft.forget();
    onCancel?.();
  }

  async function send(values: Values, element: HTMLFormElement): Promise<void> {
    try {
      await onSubmit(values, draft.base());
      draft.forget();
      if (resets) startOver();
    } catch (error) {
      const stored = storedValuesIn(error);
      if (stored) return mergeIn(stored, errorMessage(error), element);
      const shown = fieldProblems(error).filter(([name]) => element.elements.namedItem(name));
      for (const [name, message] of shown) {
        form.setError(name as Path<Values>, { message }, { shouldFocus: true });
      }
      if (shown.length === 0) form.setError('root', { message: errorMessage(error) });
    }
  }

  function handleSubmit(event: FormEvent<HTMLFormElement>): void {
    const element = event.currentTarget;
    // React events pass through portals, and a dialog's form may stand inside another.
    event.stopPropagation();
    void form.handleSubmit((values) => send(values, element))(event);
  }

  const button = (
    <Button
      type="submit"
      variant="primary"
      busy={isSubmitting}
      className={block ? 'mt-1' : 'self-start'}
    >
      {submit}
    </Button>
  );
  return (
    <FormProvider {...form}>
      <form noValidate onSubmit={handleSubmit} className="flex flex-col gap-4">
        {draft.isRestored && (
          <Notice
            action={
              <Button size="small" onClick={startOver}>
                Discard
              </Button>
            }
          >
            Your unsaved draft is back.
          </Notice>
        )}
        {children}
        {conflict && <ConflictNotice {...conflict} />}
        {errors.root && <Notice tone="danger">{errors.root.message}</Notice>}
        {onCancel ? (
          <DialogButtons>
            <Button onClick={cancel}>Cancel</Button>
            {button}
          </DialogButtons>
        ) : (
          button
        )}
      </form>
    </FormProvider>
  );
}

/** A form in a dialog, which closes once `onSubmit` has succeeded. */
export function FormDialog<Values extends FieldValues>(
  props: FormProps<Values> & Omit<DialogProps, 'children'>,
): ReactNode {
  const { title, description, wide, onClose, onSubmit, ...form } = props;
  return (
    <Dialog title={title} description={description} wide={wide} onClose={onClose}>
      <Form
        {...form}
        onCancel={onClose}
        onSubmit={(values, base) => onSubmit(values, base).then(onClose)}
      />
    </Dialog>
  );
}
