import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import { projectFields, type ProjectSummary } from '#contract/routes/casework/projects.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { Checkbox } from '#src/ui/controls/inputs.tsx';
import { CheckboxField, Field, TagsField, TextareaField, TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { changesOf } from '#src/ui/form/merge.ts';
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
      draft="new project"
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
type Editable = z.input<typeof editable>;

export function EditProjectDialog({ project, onClose }: ProjectDialogProps): ReactNode {
  const change = useEdit('POST /pt/v2/project', 'Project saved');
  const add = useEdit('POST /pt/v2/project/tag');
  const remove = useEdit('DELETE /pt/v2/project/tag');
  const { guid, name, description, featured, tags } = project;

  // Only what was changed is sent, so that a colleague's edit of the rest stands.
  async function save(values: Editable, base: Editable): Promise<void> {
    const changes = changesOf(values, base, ['name', 'description', 'featured']);
    await change.submit({ project: guid, ...changes });
    const added = values.tags.filter((tag) => !base.tags.includes(tag));
    const removed = base.tags.filter((tag) => !values.tags.includes(tag));
    if (added.length > 0) await add.submit({ project: guid, tags: added });
    if (removed.length > 0) await remove.submit({ project: guid, tags: removed });
  }

  return (
    <FormDialog
      title="Edit project"
      draft={`project ${guid}`}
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
      onSubmit={(values, base) =>
        change.submit({
          project: guid,
          ...changesOf(values, base, ['visibility', 'collaborators']),
        })
      }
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
