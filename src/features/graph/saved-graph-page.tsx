import { Save } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useParams } from 'react-router';
import { toast } from 'sonner';
import { pages } from '#contract/pages.ts';
import type { SavedGraph } from '#contract/routes/lookup/graph.ts';
import type { PlacedNode } from '#contract/terms/graph.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { LoadedPage } from '#src/ui/layout/page.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { errorMessage } from '#src/ui/text/format.ts';
import { GraphFrame } from './graph-frame.tsx';
import { useDraft } from './use-draft.ts';

const spell = (nodes: PlacedNode[]): string =>
  JSON.stringify(nodes.map(({ value, x, y }) => [value, x, y]));

function OpenGraph({ guid, opened }: { guid: string; opened: SavedGraph }): ReactNode {
  // The version that the edits build on. A refresh must not advance it, or a save would overwrite.
  const [base, setBase] = useState(opened);
  const { id, name, version } = base;
  const project = useRead('GET /api/v1/projects/:project', { project: guid }).data;
  const draft = useDraft(`${guid} ${id} ${version}`, base.nodes);
  const [range] = useTimeRange();
  const edit = useEdit('PUT /api/v1/projects/:project/graphs/:id', 'Graph saved');

  function save(): void {
    edit
      .submit({ project: guid, id, name, version, nodes: draft.nodes, ...range })
      .then(setBase, (error: unknown) => toast.error(errorMessage(error)));
  }

  const isClosed = project && !(project.can_edit && project.active);
  const saveButton = (
    <Button
      variant="primary"
      icon={Save}
      busy={Boolean(edit.pending)}
      disabledReason={isClosed && 'The project is archived, or not yours to change'}
      onClick={save}
    >
      Save
    </Button>
  );
  const badges = spell(draft.nodes) !== spell(base.nodes) && <Badge>Not saved</Badge>;
  return (
    <GraphFrame
      title={name}
      project={project}
      draft={draft}
      badges={badges}
      saveButton={saveButton}
    />
  );
}

export function SavedGraphPage(): ReactNode {
  const { guid = '', id } = useParams();
  const query = useRead('GET /api/v1/projects/:project/graphs/:id', {
    project: guid,
    id: Number(id),
  });
  return (
    <LoadedPage query={query} title="Graph" crumbs={[{ label: 'Projects', to: pages.projects() }]}>
      {(graph) => <OpenGraph key={graph.id} guid={guid} opened={graph} />}
    </LoadedPage>
  );
}
