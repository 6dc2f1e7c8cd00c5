import type { ReactNode } from 'react';
import { useController } from 'react-hook-form';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { LABEL_NOUNS, type LabelKind } from '#contract/terms/labels.ts';
import { useRead } from '#src/api/hooks.ts';
import { Checkbox, Select } from '#src/ui/controls/inputs.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { capitalize } from '#src/ui/text/format.ts';

const ACTIONS = [
  { value: 'ADD', label: 'Add' },
  { value: 'REMOVE', label: 'Remove' },
  { value: 'UPDATE', label: 'Replace with' },
];

/** Chooses among the workspace's labels of one kind. For several assets, it also asks what to do with them. */
export function LabelField({ kind, several }: { kind: LabelKind; several: boolean }): ReactNode {
  const labels = useRead(`GET /v1/globalinventory/${kind}s`, {});
  const action = useController({ name: `${kind}.action` }).field;
  const { value, onChange } = useController({ name: `${kind}.ids` }).field;
  const chosen: number[] = value;
  const toggle = (id: number): void =>
    onChange(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id]);

  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium">{capitalize(LABEL_NOUNS[kind])}s</legend>
      <Loaded<{ id: number; name: string }[]>
        query={labels}
        skeleton={<Skeleton className="h-8" />}
      >
        {(all) =>
          all.length === 0 ? (
            <p className="text-muted">
              None yet. An admin creates them in{' '}
              <Link className="link" to={pages.settings(`${kind}s`)}>
                the settings
              </Link>
              .
            </p>
          ) : (
            <div className="flex items-start gap-3">
              {several && (
                <Select
                  {...action}
                  aria-label={`What to do with the ${LABEL_NOUNS[kind]}s`}
                  options={ACTIONS}
                  className="w-32 shrink-0"
                />
              )}
              <div className="flex max-h-28 min-w-0 flex-wrap gap-x-4 overflow-y-auto py-1">
                {all.map(({ id, name }) => (
                  <Checkbox
                    key={id}
                    label={name}
                    checked={chosen.includes(id)}
                    onChange={() => toggle(id)}
                  />
                ))}
              </div>
            </div>
          )
        }
      </Loaded>
    </fieldset>
  );
}
