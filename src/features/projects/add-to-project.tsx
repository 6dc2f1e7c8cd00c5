import { type ReactNode, useRef, useState } from 'react';
import { useWatch } from 'react-hook-form';
import { useNavigate } from 'react-router';
import { toast } from 'sonner';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import { api } from '#src/api/client.ts';
import type { TargetDialogProps } from '#src/entity/feature.ts';
import { artifactOfTarget } from '#src/entity/project/artifact-target.ts';
import { projectOptions, useOpenProjects } from '#src/entity/project/open-projects.ts';
import { SelectField, TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { Dialog } from '#src/ui/overlays/dialog.tsx';
import { countOf, shorten } from '#src/ui/text/format.ts';
import { artifactDetails, ArtifactFields, NO_DETAILS } from './artifact-fields.tsx';
import { useAddArtifacts } from './use-add-artifacts.ts';

const NEW = 'new';
const LONGEST_QUERY = 400;

const schema = artifactDetails
  .extend({ project: z.string(), name: z.string().trim().max(200) })
  .refine(({ project, name }) => project !== NEW || name !== '', {
    path: ['name'],
    error: 'Enter a name',
  });
type Values = z.input<typeof schema>;

/** The page on screen, as the answer to "how was this found?". */
function currentPivot(): { context: string; origin: string } {
  const { pathname, search } = location;
  const title = shorten(document.title.replace(/ · Spoor$/, ''), 200);
  const page = pathname.startsWith('/lookup/') ? `Lookup of ${title}` : title;
  const tab = new URLSearchParams(search).get('tab');
  return {
    context: tab ? `${page} (${tab.slice(0, 40)})` : page,
    origin: search.length > LONGEST_QUERY ? pathname : pathname + search,
  };
}

function ProjectFields({ projects }: { projects: ProjectSummary[] }): ReactNode {
  const chosen = useWatch<Values>({ name: 'project' });
  const options = projectOptions(projects);
  const isPublic = projects.find(({ guid }) => guid === chosen)?.visibility === 'public';
  return (
    <>
      {options.length > 0 && (
        <SelectField
          name="project"
          label="Project"
          hint={
            isPublic && 'Other organizations will see these, except values marked TLP amber or red.'
          }
          options={[...options, { value: NEW, label: 'New project…' }]}
        />
      )}
      {chosen === NEW && (
        <TextField name="name" label="Name of the new project" autoComplete="off" />
      )}
    </>
  );
}

export function AddToProject({ targets, onClose }: TargetDialogProps): ReactNode {
  const list = useOpenProjects();
  const [add, navigate] = [useAddArtifacts(), useNavigate()];
  const [pivot] = useState(currentPivot);
  // Kept, so that trying again after a refusal creates no second project.
  const created = useRef<string>(undefined);
  const items = targets.map(artifactOfTarget);
  const [only] = items.length === 1 ? items : [];
  const what = only ? shorten(only.query, 60) : countOf(items.length, 'value');

  async function submit({ project: chosen, name, ...details }: Values): Promise<void> {
    if (chosen === NEW) created.current ??= (await api('PUT /pt/v2/project', { name })).guid;
    const project = (chosen === NEW && created.current) || chosen;
    const outcome = await add(items, { ...details, project, origin: pivot.origin });
    const action = { label: 'Open project', onClick: () => navigate(pages.project(project)) };
    toast.success(outcome, { action });
    onClose();
  }

  return (
    <Dialog title={`Add ${what} to a project`} onClose={onClose}>
      <Loaded query={list} skeleton={<Skeleton className="h-72" />}>
        {(projects) => {
          const project = projects[0]?.guid ?? NEW;
          return (
            <Form
              schema={schema}
              defaults={{ ...NO_DETAILS, context: pivot.context, project, name: '' }}
              submit="Add to project"
              onSubmit={submit}
              onCancel={onClose}
            >
              <ProjectFields projects={projects} />
              <ArtifactFields items={items} />
            </Form>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
