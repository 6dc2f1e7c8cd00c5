import { Redo2, Save, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import { useDenied } from '#src/api/session.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { useValueActions } from '#src/entity/value/value-actions.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { Menu, MenuItem } from '#src/ui/overlays/menu.tsx';
import { useShortcut } from '#src/ui/use-shortcut.ts';
import { targetOfNode } from './node-parts.tsx';
import { SaveDialog } from './save-dialog.tsx';
import type { Draft } from './use-draft.ts';
import { Workbench } from './workbench.tsx';

function AllNodesMenu({ draft }: { draft: Draft }): ReactNode {
  const actions = useValueActions(draft.nodes.map(targetOfNode)).filter(({ run }) => run);
  if (actions.length === 0) return null;
  return (
    <Menu align="end" trigger={<Button>All nodes</Button>}>
      {actions.map(({ label, icon, run }) => (
        <MenuItem key={label} icon={icon} onSelect={run}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}

interface GraphFrameProps {
  title: string;
  project?: ProjectSummary;
  draft: Draft;
  badges?: ReactNode;
  description?: ReactNode;
  notice?: ReactNode;
  /** Saves over a graph that is in a project already. */
  saveButton?: ReactNode;
}

/** The page around any graph, saved or not. */
export function GraphFrame({
  project,
  draft,
  saveButton,
  notice,
  ...page
}: GraphFrameProps): ReactNode {
  const [show, denied] = [useDialog(), useDenied('analyst')];
  useShortcut('z', () => draft.undo?.());
  useShortcut('y', () => draft.redo?.());

  const crumbs = project
    ? [
        { label: 'Projects', to: pages.projects() },
        { label: project.name, to: `${pages.project(project.guid)}?tab=graphs` },
      ]
    : [{ label: 'Investigate' }];
  const saveAs = (): void =>
    show((close) => (
      <SaveDialog name={page.title} project={project?.guid} nodes={draft.nodes} onClose={close} />
    ));
  const actions = (
    <>
      <Button
        variant="ghost"
        icon={Undo2}
        onClick={draft.undo}
        disabledReason={!draft.undo && 'Nothing to undo'}
      >
        Undo
      </Button>
      <Button
        variant="ghost"
        icon={Redo2}
        onClick={draft.redo}
        disabledReason={!draft.redo && 'Nothing to redo'}
      >
        Redo
      </Button>
      <TimeRangePicker />
      <AllNodesMenu draft={draft} />
      {saveButton ? (
        <Button onClick={saveAs} disabledReason={denied}>
          Save a copy
        </Button>
      ) : (
        <Button variant="primary" icon={Save} onClick={saveAs} disabledReason={denied}>
          Save in a project
        </Button>
      )}
      {saveButton}
    </>
  );
  return (
    <Page {...page} crumbs={crumbs} actions={actions}>
      {notice}
      <Workbench draft={draft} />
    </Page>
  );
}
