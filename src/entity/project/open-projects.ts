import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import { VISIBILITY_LABELS } from '#contract/terms/projects.ts';
import { useFreshRead } from '#src/api/hooks.ts';
import type { Option } from '#src/ui/controls/inputs.tsx';
import type { Loadable } from '#src/ui/layout/states.tsx';

/** The projects that the user can add to. */
export function useOpenProjects(): Loadable<ProjectSummary[]> {
  const list = useFreshRead('GET /api/v1/projects', { size: 10_000 });
  return { ...list, data: list.data?.results.filter((project) => project.can_edit) };
}

/** For a picker. Each choice says who will read what is put there. */
export function projectOptions(projects: readonly ProjectSummary[]): Option[] {
  return projects.map(({ guid, name, visibility }) => ({
    value: guid,
    label: `${name} (${VISIBILITY_LABELS[visibility]})`,
  }));
}
