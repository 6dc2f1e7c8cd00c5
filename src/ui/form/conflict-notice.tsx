import type { ReactNode } from 'react';
import { Notice } from '#src/ui/layout/notice.tsx';

export interface Conflict {
  message: string;
  /** The fields that both people changed, with what the other person saved. */
  clashes: { label: string; theirs: string }[];
}

/** Shown when a save was refused because somebody else saved first. */
export function ConflictNotice({ message, clashes }: Conflict): ReactNode {
  const advice =
    clashes.length === 0
      ? 'The form now holds both sets of changes. Check it and save again.'
      : 'Copy what you want to keep from the saved version below. Saving again replaces it with yours.';
  return (
    <Notice tone="warning">
      {message} {advice}
      {clashes.map(({ label, theirs }) => (
        <label key={label} className="mt-2 block font-medium">
          {label}, as saved
          <textarea
            readOnly
            value={theirs}
            placeholder="Empty"
            className="mt-1 block field-sizing-content max-h-48 w-full rounded-md border bg-surface px-2.5 py-1.5 font-normal"
          />
        </label>
      ))}
    </Notice>
  );
}
