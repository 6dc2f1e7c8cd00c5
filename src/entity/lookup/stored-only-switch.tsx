import type { ReactNode } from 'react';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { Switch } from '#src/ui/controls/inputs.tsx';

/** Holds a project to stored data: none of its artifacts is sent anywhere automatically. */
export function StoredOnlySwitch(props: { project: string; disabled?: boolean }): ReactNode {
  const { project, disabled } = props;
  const { data } = useRead('GET /api/v1/contact/projects/:project', { project });
  const change = useEdit('PUT /api/v1/contact/projects/:project');
  return (
    <span className="-mt-0.5 flex" title="Its artifacts are never sent to providers automatically">
      <Switch
        label="Stored data only"
        disabled={disabled || !data}
        checked={change.pending?.storedOnly ?? data?.storedOnly ?? false}
        onChange={(event) => change.run({ project, storedOnly: event.target.checked })}
      />
    </span>
  );
}
