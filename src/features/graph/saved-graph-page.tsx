import { Save } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useParams } from 'react-router';
import { toast } from 'sonner';
import { pages } from '#contract/pages.ts';
import type { SavedGraph } from '#contract/routes/lookup/graph.ts';
import type { PlacedNode } from '#contract/terms/graph.ts';
import { useEdit, useFreshRead, useRead, useRefresh } from '#src/api/hooks.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { LoadedPage } from '#src/ui/layout/page.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { errorMessage } from '#src/ui/text/format.ts';
import { TlpBadge } from '#src/ui/text/tlp.tsx';
import { GraphFrame } from './graph-frame.tsx';
import { isSameRange, rangeOf } from './saved-range.ts';
import { useDraft, useTabState } from './use-draft.ts';

const spell = (nodes: PlacedNode[]): string =>
  JSON.stringify(nodes.map(({ value, x, y }) => [value, x, y]));

function OpenGraph({ guid, latest }: { guid: string; latest: SavedGraph }): ReactNode {
  const { id, name } = latest;
  // The version that this tab's edits build on. A refresh must not advance it under them.
  const [base, setBase] = useTabState(`${id} base`, latest);
  const draft = useDraft(`${id} nodes`, base.nodes);
  const [range, setRange] = useTimeRange();
  const project = useRead('GET /api/v1/projects/:project', { project: guid }).data;
  const edit = useEdit('PUT /api/v1/projects/:project/graphs/:id', 'Graph saved');
  const refresh = useRefresh();

  const isBehind = latest.version > base.version;
  const versions = isBehind ? [base, latest] : [base];
  const isEdited =
    versions.every(({ nodes }) => spell(nodes) !== spell(draft.nodes)) ||
    versions.every((graph) => !isSameRange(rangeOf(graph), range));
  const isInConflict = isBehind && isEdited;

  function loadLatest(): void {
    draft.change(() => latest.nodes);
    if (!isSameRange(rangeOf(latest), range)) setRange(rangeOf(latest));
    setBase(latest);
  }

  useEffect(() => {
    if (isBehind && !isEdited) loadLatest();
  });

  async function save(): Promise<void> {
    const { version } = isInConflict ? latest : base;
    try {
      setBase(
        await edit.submit({ project: guid, id, name, version, nodes: draft.nodes, ...range }),
      );
    } catch (error) {
      toast.error(errorMessage(error));
      await refresh();
    }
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
      {isInConflict ? 'Save over it' : 'Save'}
    </Button>
  );
  const badges = (
    <>
      <TlpBadge tlp={latest.tlp} />
      {isEdited && <Badge>Not saved</Badge>}
    </>
  );
  const notice = isInConflict && (
    <Notice
      tone="warning"
      action={
        <Button size="small" onClick={loadLatest}>
          Load that version
        </Button>
      }
    >
      {latest.savedBy} has saved a newer version of this graph. Save a copy to keep both.
    </Notice>
  );
  return (
    <GraphFrame
      title={name}
      project={project}
      draft={draft}
      badges={badges}
      notice={notice}
      saveButton={saveButton}
    />
  );
}

export function SavedGraphPage(): ReactNode {
  const { guid = '', id } = useParams();
  const query = useFreshRead('GET /api/v1/projects/:project/graphs/:id', {
    project: guid,
    id: Number(id),
  });
  return (
    <LoadedPage query={query} title="Graph" crumbs={[{ label: 'Projects', to: pages.projects() }]}>
      {(graph) => <OpenGraph key={graph.id} guid={guid} latest={graph} />}
    </LoadedPage>
  );
}
