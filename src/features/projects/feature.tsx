import { Folder, FolderPlus } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { api } from '#src/api/client.ts';
import { type Feature, lazyPart } from '#src/entity/feature.ts';

export const projects: Feature = {
  nav: [
    { section: 'Investigate', order: 30, label: 'Projects', to: pages.projects(), icon: Folder },
  ],
  routes: [
    { path: '/projects', Page: lazyPart(() => import('./projects-page.tsx'), 'ProjectsPage') },
    { path: '/projects/:guid', Page: lazyPart(() => import('./project-page.tsx'), 'ProjectPage') },
  ],
  valueActions: [
    {
      label: 'Add to project',
      icon: FolderPlus,
      access: 'analyst',
      order: 10,
      Dialog: lazyPart(() => import('./add-to-project.tsx'), 'AddToProject'),
    },
  ],
  lookupFacts: [{ order: 90, Content: lazyPart(() => import('./glances.tsx'), 'ProjectsFact') }],
  overview: [
    {
      band: 'recent',
      order: 65,
      Content: lazyPart(() => import('./glances.tsx'), 'RecentProjects'),
    },
  ],
  searches: [
    {
      heading: 'Projects',
      icon: Folder,
      async search(text, signal) {
        const input = { filter: text.slice(0, 200), state: 'all', size: 5 } as const;
        const { results } = await api('GET /api/v1/projects', input, signal);
        return results.map(({ guid, name, owner, active }) => ({
          label: name,
          hint: active ? owner : 'Archived',
          to: pages.project(guid),
        }));
      },
    },
  ],
};
