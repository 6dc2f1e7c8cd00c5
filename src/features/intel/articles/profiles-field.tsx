import type { ReactNode } from 'react';
import { useController } from 'react-hook-form';
import { useRead } from '#src/api/hooks.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { usePaused } from '#src/ui/use-paused.ts';

const MOST_OFFERED = 6;

export const splitNames = (text: string): string[] =>
  text.split(',').flatMap((name) => name.trim() || []);

/** The profiles that a name may mean, unless it is one's own name. Actors can share an alias. */
function Meanings({ name, onChoose }: { name: string; onChoose: (id: string) => void }): ReactNode {
  const input = { query: name, size: MOST_OFFERED };
  const found = useRead('GET /pt/v2/intel-profiles', input).data?.results ?? [];
  const isExact = found.some(
    ({ id, title }) => id === name || title.toLowerCase() === name.toLowerCase(),
  );
  if (isExact || found.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <span className="wrap-anywhere text-muted">“{name}” may mean</span>
      {found.map(({ id, title }) => (
        <Button key={id} size="small" onClick={() => onChoose(id)}>
          {title}
        </Button>
      ))}
    </div>
  );
}

export function ProfilesField(): ReactNode {
  const { field } = useController<{ profiles: string }>({ name: 'profiles' });
  const names = new Set(splitNames(usePaused(field.value)));
  const replace = (name: string, id: string): void =>
    field.onChange(
      splitNames(field.value)
        .map((each) => (each === name ? id : each))
        .join(', '),
    );
  return (
    <div className="flex flex-col gap-2">
      <TextField
        name="profiles"
        label="Actors and tools"
        hint="Names or aliases of profiles, with commas between"
      />
      {[...names].map((name) => (
        <Meanings key={name} name={name} onChoose={(id) => replace(name, id)} />
      ))}
    </div>
  );
}
