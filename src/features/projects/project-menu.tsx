import { Archive, ArchiveRestore, Pencil, Star, Trash2, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuItem, MenuSeparator } from '#src/ui/overlays/menu.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { whyNotEdit, whyNotManage } from './permissions.ts';
import { EditProjectDialog, ShareDialog } from './project-dialogs.tsx';

interface ProjectMenuProps {
  project: ProjectSummary;
  afterDelete?: () => unknown;
}

export function ProjectMenuItems({ project, afterDelete }: ProjectMenuProps): ReactNode {
  const { guid, name, active, featured, artifacts } = project;
  const feature = useEdit('POST /pt/v2/project');
  const archive = useEdit('POST /pt/v2/project', active ? 'Project archived' : 'Project restored');
  const remove = useEdit('DELETE /pt/v2/project', 'Project deleted');
  const [show, confirm] = [useDialog(), useConfirm()];
  const [cannotEdit, cannotManage] = [whyNotEdit(project), whyNotManage(project)];

  const askToDelete = (): void =>
    confirm({
      title: `Delete ${name}?`,
      body: `Its ${countOf(artifacts, 'artifact')}, notes, monitors and alerts will be deleted for good. To keep them, archive it instead.`,
      action: 'Delete project',
      run: () => remove.submit({ project: guid }).then(afterDelete),
    });
  return (
    <>
      <MenuItem
        icon={Pencil}
        disabledReason={cannotEdit}
        onSelect={() => show((close) => <EditProjectDialog project={project} onClose={close} />)}
      >
        Edit
      </MenuItem>
      <MenuItem
        icon={Users}
        disabledReason={cannotManage}
        onSelect={() => show((close) => <ShareDialog project={project} onClose={close} />)}
      >
        Share
      </MenuItem>
      <MenuItem
        icon={Star}
        disabledReason={cannotEdit}
        onSelect={() => feature.run({ project: guid, featured: !featured })}
      >
        {featured ? 'Stop featuring' : 'Feature'}
      </MenuItem>
      <MenuItem
        icon={active ? Archive : ArchiveRestore}
        disabledReason={cannotEdit}
        onSelect={() => archive.run({ project: guid, active: !active })}
      >
        {active ? 'Archive' : 'Restore'}
      </MenuItem>
      <MenuSeparator />
      <MenuItem danger icon={Trash2} disabledReason={cannotManage} onSelect={askToDelete}>
        Delete
      </MenuItem>
    </>
  );
}
