import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import { useRead } from '#src/api/hooks.ts';
import type { Loadable } from '#src/ui/layout/states.tsx';

/** The projects that the user can add to. A form takes its default once, so it waits for a current list. */
export function useOpenProjects(): Loadable<ProjectSummary[]> {
  const list = useRead('GET /api/v1/projects', { size: 10_000 });
  const isOutdated = list.isFetching && !list.isFetchedAfterMount;
  const data = isOutdated ? undefined : list.data?.results.filter((project) => project.can_edit);
  return { data, error: list.error, refetch: list.refetch };
}
