import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import { projectFields, type ProjectSummary } from '#contract/routes/casework/projects.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { Checkbox } from '#src/ui/controls/inputs.tsx';
import { CheckboxField, Field, TagsField, TextareaField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { VisibilityField } from './visibility.tsx';

export interface ProjectDialogProps {
  project: ProjectSummary;
  onClose: () => void;
}

function DescribingFields(): ReactNode {
  const tags = useRead('GET /api/v1/project-facets', {}).data?.tags;
  return (
    <>
      <TextField name="name" label="Name" autoComplete="off" />
      <TextareaField name="description" label="Description" hint="Optional. Markdown works." />
      <TagsField name="tags" label="Tags" suggestions={tags} />
      <CheckboxField name="featured" label="Featured" />
    </>
  );
}

export function NewProjectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const create = useEdit('PUT /pt/v2/project', 'Project created');
  const navigate = useNavigate();
  return (
    <FormDialog
      title="New project"
      schema={projectFields}
      defaults={{ name: '', description: '', visibility: 'private', featured: false, tags: [] }}
      submit="Create project"
      onSubmit={async (values) => navigate(pages.project((await create.submit(values)).guid))}
      onClose={onClose}
    >
      <DescribingFields />
      <VisibilityField />
    </FormDialog>
  );
}

const editable = projectFields.omit({ visibility: true });

export function EditProjectDialog({ project, onClose }: ProjectDialogProps): ReactNode {
  const change = useEdit('POST /pt/v2/project', 'Project saved');
  const add = useEdit('POST /pt/v2/project/tag');
  const remove = useEdit('DELETE /pt/v2/project/tag');
  const { guid, name, description, featured, tags } = project;

  // Only what was changed is sent, so that a colleague's edit of the rest stands.
  async function save(values: z.input<typeof editable>): Promise<void> {
    const changed = <Value,>(now: Value, before: Value): Value | undefined =>
      now === before ? undefined : now;
    const added = values.tags.filter((tag) => !tags.includes(tag));
    const removed = tags.filter((tag) => !values.tags.includes(tag));
    if (added.length > 0) await add.submit({ project: guid, tags: added });
    if (removed.length > 0) await remove.submit({ project: guid, tags: removed });
    await change.submit({
      project: guid,
      name: changed(values.name, name),
      description: changed(values.description, description),
      featured: changed(values.featured, featured),
    });
  }

  return (
    <FormDialog
      title="Edit project"
      schema={editable}
      defaults={{ name, description, featured, tags }}
      submit="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <DescribingFields />
    </FormDialog>
  );
}

interface ColleaguesProps {
  except: string;
  chosen: string[];
  onChange: (emails: string[]) => void;
}

function Colleagues({ except, chosen, onChange }: ColleaguesProps): ReactNode {
  const toggle = (email: string): void =>
    onChange(chosen.includes(email) ? chosen.filter((each) => each !== email) : [...chosen, email]);
  return (
    <Loaded query={useRead('GET /api/v1/members', {})}>
      {({ results }) => {
        const others = results.filter(
          ({ email, active }) => email !== except && (active || chosen.includes(email)),
        );
        if (others.length === 0) return <p className="text-muted">Nobody else has joined yet.</p>;
        return (
          <div className="flex max-h-56 flex-col gap-1 overflow-y-auto rounded-md border p-2 wrap-anywhere">
            {others.map(({ email, name }) => (
              <Checkbox
                key={email}
                label={name ? `${name} (${email})` : email}
                checked={chosen.includes(email)}
                onChange={() => toggle(email)}
              />
            ))}
          </div>
        );
      }}
    </Loaded>
  );
}

const sharing = projectFields
  .pick({ visibility: true })
  .extend({ collaborators: z.array(z.string()) });

export function ShareDialog({ project, onClose }: ProjectDialogProps): ReactNode {
  const change = useEdit('POST /pt/v2/project', 'Sharing saved');
  const { guid, name, creator, visibility, collaborators } = project;
  return (
    <FormDialog
      title={`Share ${name}`}
      schema={sharing}
      defaults={{ visibility, collaborators }}
      submit="Save"
      onSubmit={(values) => change.submit({ project: guid, ...values })}
      onClose={onClose}
    >
      <VisibilityField />
      <Field name="collaborators" label="Collaborators" labelled>
        {({ value, onChange }) => (
          <fieldset>
            <legend className="font-medium">Collaborators</legend>
            <p className="mb-2 text-xs text-muted">
              They see the project even when it is personal.
            </p>
            <Colleagues except={creator} chosen={value} onChange={onChange} />
          </fieldset>
        )}
      </Field>
    </FormDialog>
  );
}
