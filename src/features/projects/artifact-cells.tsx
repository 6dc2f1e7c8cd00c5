import type { ReactNode } from 'react';
import type { ArtifactRow } from '#contract/routes/casework/artifacts.ts';
import { isMonitorable } from '#contract/terms/artifacts.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { targetOfArtifact } from '#src/entity/project/artifact-target.ts';
import { ClassifyItems } from '#src/entity/value/value-actions.tsx';
import { Switch } from '#src/ui/controls/inputs.tsx';
import { TagEditor } from '#src/ui/controls/tag-editor.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { Menu } from '#src/ui/overlays/menu.tsx';
import { VerdictBadge, VERDICTS } from '#src/ui/text/verdict.tsx';

interface CellProps {
  artifact: ArtifactRow;
  readOnly: boolean;
}

/** An edit shows at once, and is undone if it is refused. */
export function TagsCell(props: CellProps & { suggestions: readonly string[] }): ReactNode {
  const { artifact, readOnly, suggestions } = props;
  const add = useEdit('POST /pt/v2/artifact/tag');
  const remove = useEdit('DELETE /pt/v2/artifact/tag');
  const withAdded = [...new Set([...artifact.tags, ...(add.pending?.tags ?? [])])];
  return (
    <TagEditor
      compact
      subject={artifact.query}
      readOnly={readOnly}
      suggestions={suggestions}
      tags={withAdded.filter((tag) => !remove.pending?.tags.includes(tag))}
      onAdd={(tags) => add.submit({ artifact: [artifact.guid], tags })}
      onRemove={(tag) => remove.submit({ artifact: [artifact.guid], tags: [tag] })}
    />
  );
}

export function MonitorCell({ artifact, readOnly }: CellProps): ReactNode {
  const change = useEdit('POST /pt/v2/artifact');
  if (!isMonitorable(artifact.type)) return <Absent />;
  return (
    <Switch
      hideLabel
      label={`Monitor ${artifact.query}`}
      disabled={readOnly}
      checked={change.pending?.monitor ?? artifact.monitor}
      onChange={({ target }) => change.run({ artifact: artifact.guid, monitor: target.checked })}
    />
  );
}

/** The classification is the value's own, so it holds beyond this project. */
export function ClassificationCell({ artifact }: { artifact: ArtifactRow }): ReactNode {
  const { query, classification } = artifact;
  const target = targetOfArtifact(artifact);
  const canClassify = useCan('analyst');
  if (!target.type) return <Absent />;
  const badge = <VerdictBadge verdict={classification} />;
  if (!canClassify) return badge;
  const label = `${VERDICTS[classification].label}: classify ${query}`;
  const trigger = (
    <button type="button" aria-label={label} className="flex h-6 items-center rounded">
      {badge}
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <ClassifyItems targets={[target]} />
    </Menu>
  );
}
