import type { ProjectSummary } from '#contract/routes/casework/projects.ts';

// Each gives the reason for a disabled control, or false.

export function whyNotEdit({ can_edit, organization }: ProjectSummary): string | false {
  return !can_edit && `Only analysts of ${organization} can change it`;
}

export function whyNotManage(project: ProjectSummary): string | false {
  return whyNotEdit(project) || (!project.can_manage && 'Only its creator or an admin can do this');
}

export function whyNotFill(project: ProjectSummary): string | false {
  return whyNotEdit(project) || (!project.active && 'The project is archived');
}
