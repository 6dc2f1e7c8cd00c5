import { type ReactNode, useId } from 'react';
import { useRead } from '#src/api/hooks.ts';
import { TextField } from '#src/ui/form/fields.tsx';

/** Suggests the teams and the active members. */
export function OwnerField({ hint }: { hint: string }): ReactNode {
  const list = useId();
  const teams = useRead('GET /api/v1/attack-surface/owners', {}).data?.teams ?? [];
  const members = useRead('GET /api/v1/members', {}).data?.results ?? [];
  return (
    <>
      <TextField name="owner" label="Owner" hint={hint} list={list} autoComplete="off" />
      <datalist id={list}>
        {teams.map(({ name }) => (
          <option key={name} value={name}>
            Team
          </option>
        ))}
        {members
          .filter(({ active }) => active)
          .map(({ email, name }) => (
            <option key={email} value={email}>
              {name}
            </option>
          ))}
      </datalist>
    </>
  );
}
