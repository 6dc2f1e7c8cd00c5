import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ArtifactRow } from '#contract/routes/casework/artifacts.ts';
import type { ProjectDetail } from '#contract/routes/casework/projects.ts';
import { ARTIFACT_LABELS } from '#contract/terms/artifacts.ts';
import { CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { useRead } from '#src/api/hooks.ts';
import { artifactValueColumns } from '#src/entity/project/artifact-link.tsx';
import { targetOfArtifact } from '#src/entity/project/artifact-target.ts';
import { RouteTable } from '#src/entity/tables.tsx';
import { ValueButtons } from '#src/entity/value/value-buttons.tsx';
import { plainOptions } from '#src/ui/controls/inputs.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, timeColumn } from '#src/ui/table/columns.tsx';
import { revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { VERDICTS } from '#src/ui/text/verdict.tsx';
import { ClassificationCell, MonitorCell, TagsCell } from './artifact-cells.tsx';
import { SelectionButtons } from './artifact-selection.tsx';
import { AddArtifactsButton } from './paste-dialog.tsx';
import { whyNotFill } from './permissions.ts';

const CLASSIFIED = [
  ...CLASSIFICATIONS.map((value) => ({ value, label: VERDICTS[value].label })),
  { value: 'none', label: VERDICTS[''].label },
];
const MONITORED = [
  { value: 'true', label: 'On' },
  { value: 'false', label: 'Off' },
];

function drawContext({ context, origin }: ArtifactRow): ReactNode {
  if (!context) return <Absent />;
  const text = revealHidden(context.replace(/^Lookup of /, ''));
  return (
    <span className="block max-w-36 truncate in-data-tight:max-w-28" title={context}>
      {origin ? (
        <Link to={origin} className="py-1 underline-offset-2 hover:underline">
          {text}
        </Link>
      ) : (
        text
      )}
    </span>
  );
}

function drawAdded({ created, creator }: ArtifactRow): ReactNode {
  return (
    <>
      <Time value={created} precision="day" />{' '}
      <span className="inline-block max-w-24 truncate align-bottom text-muted" title={creator}>
        by {creator.replace(/@.*/, '')}
      </span>
    </>
  );
}

function columnsFor(readOnly: boolean, suggestions: readonly string[]): Column<ArtifactRow>[] {
  return [
    ...artifactValueColumns,
    {
      id: 'classification',
      header: 'Classification',
      value: (row) => row.classification,
      cell: (row) => <ClassificationCell artifact={row} />,
    },
    {
      id: 'tags',
      header: 'Tags',
      value: (row) => row.tags,
      cell: (row) => <TagsCell artifact={row} readOnly={readOnly} suggestions={suggestions} />,
    },
    {
      id: 'monitor',
      header: 'Monitor',
      value: (row) => row.monitor,
      cell: (row) => <MonitorCell artifact={row} readOnly={readOnly} />,
      sort: 'desc',
    },
    { id: 'context', header: 'Found through', value: (row) => row.context, cell: drawContext },
    { id: 'creator', header: 'Added by', value: (row) => row.creator, sort: 'asc', visible: false },
    timeColumn('created', 'Added', (row) => row.created, { cell: drawAdded }),
  ];
}

export function ArtifactsTab({ project }: { project: ProjectDetail }): ReactNode {
  const input = { project: project.guid };
  const tags = useRead('GET /api/v1/projects/:project/artifact-tags', input).data?.tags ?? [];
  const readOnly = Boolean(whyNotFill(project));
  const types = project.types.map(({ type, count }) => {
    return { value: type, label: ARTIFACT_LABELS[type], count };
  });
  return (
    <RouteTable
      route="GET /api/v1/projects/:project/artifacts"
      input={input}
      noun="artifact"
      columns={columnsFor(readOnly, tags)}
      rowId={(row) => row.guid}
      sort={{ by: 'created', order: 'desc' }}
      filters={[
        { name: 'type', label: 'Type', options: types, multiple: true },
        { name: 'classification', label: 'Classification', options: CLASSIFIED },
        { name: 'tag', label: 'Tag', options: plainOptions(tags) },
        { name: 'monitor', label: 'Monitor', options: MONITORED },
      ]}
      bulkActions={({ rows, clear }) => (
        <>
          <ValueButtons targets={rows.map(targetOfArtifact)} withTag={false} />
          {!readOnly && <SelectionButtons rows={rows} suggestions={tags} clear={clear} />}
        </>
      )}
      empty={
        <State
          title="No artifacts yet"
          action={!readOnly && <AddArtifactsButton project={project} />}
        >
          Paste a list or a report here, or choose “Add to project” on any value or selection.
        </State>
      }
    />
  );
}
