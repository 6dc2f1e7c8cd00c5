import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { FieldValues, UseFormReturn } from 'react-hook-form';
import { useDraftStore } from './drafts.ts';
import { isSame } from './merge.ts';

interface FormDraft<Values> {
  /** The stored values that the edit started from. A refresh must not advance them. */
  base(): Values;
  isRestored: boolean;
  /** Shows these values, as an edit of `base`. */
  load(values: Values, base: Values): void;
  /** Deletes the draft, once it is saved or unwanted. */
  forget(): void;
}

/** Stores a form's values as they are typed, and brings them back when it is next opened. */
export function useFormDraft<Values extends FieldValues>(
  form: UseFormReturn<Values>,
  name: string | undefined,
  defaults: Values,
): FormDraft<Values> {
  const store = useDraftStore<{ values: Values; base: Values }>(name);
  const [restored, setRestored] = useState(store.read);
  const base = useRef(restored?.base ?? defaults);

  // Before the first paint, so that the form never shows without its draft.
  useLayoutEffect(() => {
    if (restored) form.reset({ ...form.getValues(), ...restored.values });
  }, [form, restored]);

  useEffect(() => {
    const callback = ({ values }: { values: Values }): void => {
      const isEdited = Object.keys(values).some((key) => !isSame(values[key], base.current[key]));
      store.write(isEdited ? { values, base: base.current } : null);
    };
    return form.subscribe({ formState: { values: true }, callback });
  }, [form, store]);

  return {
    base: () => base.current,
    isRestored: restored !== null,
    load(values, from) {
      base.current = from;
      setRestored(null);
      form.reset(values);
      store.write(isSame(values, from) ? null : { values, base: from });
    },
    forget: () => store.write(null),
  };
}
