import { type ReactNode, useRef } from 'react';
import { useWatch } from 'react-hook-form';
import { useNavigate } from 'react-router';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import type { PlacedNode } from '#contract/terms/graph.ts';
import { api } from '#src/api/client.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { projectOptions, useOpenProjects } from '#src/entity/project/open-projects.ts';
import { SelectField, TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { Dialog } from '#src/ui/overlays/dialog.tsx';

const NEW = 'new';
const schema = z.object({ name: z.string().trim().min(1).max(200), project: z.string() });
type Values = z.input<typeof schema>;

function ProjectField({ options }: { options: { value: string; label: string }[] }): ReactNode {
  const isNew = useWatch<Values>({ name: 'project' }) === NEW;
  return (
    <SelectField
      name="project"
      label="Project"
      hint={isNew && "It takes the graph's name."}
      options={[...options, { value: NEW, label: 'New project' }]}
    />
  );
}

interface SaveDialogProps {
  name: string;
  project: string | undefined;
  nodes: PlacedNode[];
  onClose: () => void;
}

export function SaveDialog({ nodes, onClose, ...given }: SaveDialogProps): ReactNode {
  const list = useOpenProjects();
  const save = useEdit('POST /api/v1/projects/:project/graphs', 'Graph saved');
  const [[range], navigate] = [useTimeRange(), useNavigate()];
  // Kept, so that trying again after a refusal creates no second project.
  const created = useRef<string>(undefined);

  async function submit({ name, project: chosen }: Values): Promise<void> {
    if (chosen === NEW) created.current ??= (await api('PUT /pt/v2/project', { name })).guid;
    const project = (chosen === NEW && created.current) || chosen;
    const { id } = await save.submit({ project, name, nodes, ...range });
    onClose();
    await navigate(pages.projectGraph(project, id, { ...range }));
  }

  return (
    <Dialog title="Save the graph in a project" onClose={onClose}>
      <Loaded query={list} skeleton={<Skeleton className="h-44" />}>
        {(open) => {
          const project = (open.find(({ guid }) => guid === given.project) ?? open[0])?.guid ?? NEW;
          return (
            <Form
              schema={schema}
              defaults={{ name: given.name, project }}
              submit="Save graph"
              onSubmit={submit}
              onCancel={onClose}
            >
              <TextField name="name" label="Name" autoComplete="off" />
              <ProjectField options={projectOptions(open)} />
            </Form>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
