import type { ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import { z } from 'zod';
import type { OwnerRule, Team } from '#contract/routes/attack-surface/ownership.ts';
import { OWNER_LABEL_KINDS } from '#contract/terms/findings.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { Checkbox } from '#src/ui/controls/inputs.tsx';
import { Field, SelectField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { optionsOf } from '../badges.tsx';
import { OwnerField } from './owner-field.tsx';

const name = z.string().trim().min(1).max(200);
const teamSchema = z.object({ name, members: z.array(z.string()) });
const ruleSchema = z.object({ kind: z.enum(OWNER_LABEL_KINDS), label: name, owner: name });

function MembersField(): ReactNode {
  const query = useRead('GET /api/v1/members', {});
  return (
    <Field name="members" label="Members" labelled>
      {({ value, onChange }) => (
        <fieldset className="flex max-h-64 flex-col gap-1 overflow-y-auto">
          <legend className="mb-1 font-medium">Members</legend>
          <Loaded query={query}>
            {({ results }) =>
              results.map(({ email, name: fullName }) => {
                const others = (value as string[]).filter((each) => each !== email);
                return (
                  <Checkbox
                    key={email}
                    label={`${fullName} (${email})`}
                    checked={value.includes(email)}
                    onChange={({ target }) =>
                      onChange(target.checked ? [...others, email] : others)
                    }
                  />
                );
              })
            }
          </Loaded>
        </fieldset>
      )}
    </Field>
  );
}

export function TeamDialog({ team, onClose }: { team?: Team; onClose: () => void }): ReactNode {
  const edit = useEdit('PUT /api/v1/attack-surface/teams', 'Team saved');
  return (
    <FormDialog
      title={team ? `Edit ${team.name}` : 'Add a team'}
      schema={teamSchema}
      defaults={{ name: team?.name ?? '', members: team?.members ?? [] }}
      submit="Save team"
      onSubmit={edit.submit}
      onClose={onClose}
    >
      {!team && <TextField name="name" label="Name" />}
      <MembersField />
    </FormDialog>
  );
}

function LabelField(): ReactNode {
  const kind = useWatch({ name: 'kind' }) as OwnerRule['kind'];
  const labels = useRead('GET /api/v1/labels', { kind }).data?.results;
  const options = (labels ?? [])
    .filter(({ type }) => type !== 'EVENT')
    .map((label) => ({ value: label.name, label: label.name }));
  return (
    <SelectField
      name="label"
      label={kind === 'tag' ? 'Tag' : 'Brand'}
      options={[{ value: '', label: `Choose a ${kind}` }, ...options]}
      hint={labels && options.length === 0 && `Give some assets a ${kind} in the inventory first.`}
    />
  );
}

export function RuleDialog({
  rule,
  onClose,
}: {
  rule?: OwnerRule;
  onClose: () => void;
}): ReactNode {
  const edit = useEdit('PUT /api/v1/attack-surface/owner-rules', 'Rule saved');
  return (
    <FormDialog
      title={rule ? `Assign the ${rule.kind} ${rule.label}` : 'Assign by tag or brand'}
      description="It covers today’s fixes and future ones, except those assigned by hand."
      schema={ruleSchema}
      defaults={{ kind: rule?.kind ?? 'tag', label: rule?.label ?? '', owner: rule?.owner ?? '' }}
      submit="Save rule"
      onSubmit={edit.submit}
      onClose={onClose}
    >
      {!rule && (
        <SelectField name="kind" label="Assign by" options={optionsOf(OWNER_LABEL_KINDS)} />
      )}
      {!rule && <LabelField />}
      <OwnerField hint="A member or a team. A new name makes a team." />
    </FormDialog>
  );
}
