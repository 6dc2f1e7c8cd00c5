import { Monitor, Sprout } from 'lucide-react';
import { pages } from '#contract/pages.ts';
import { api } from '#src/api/client.ts';
import { type Feature, lazyPart, type PaletteSearch } from '#src/entity/feature.ts';

const MOST_OFFERED = 5;
const panels = () => import('./overview-panels.tsx');

const searchMachines: PaletteSearch['search'] = async (filter, signal) => {
  if (!/^.{2,200}$/.test(filter)) return [];
  const { results } = await api('GET /api/v1/machines', { filter, size: MOST_OFFERED }, signal);
  return results.flatMap(({ address, name, owner }) =>
    name || owner
      ? {
          label: name ?? address,
          hint: [address, owner].filter(Boolean).join(' · '),
          to: pages.machine(address),
        }
      : [],
  );
};

export const machines: Feature = {
  nav: [
    { section: 'Your network', order: 25, label: 'Machines', to: pages.machines(), icon: Monitor },
    { section: 'Your network', order: 26, label: 'New here', to: pages.newHere(), icon: Sprout },
  ],
  routes: [
    { path: '/machines', Page: lazyPart(() => import('./machines-page.tsx'), 'MachinesPage') },
    {
      path: '/machines/:address',
      Page: lazyPart(() => import('./machine-page.tsx'), 'MachinePage'),
    },
    { path: '/new-here', Page: lazyPart(() => import('./new-here-page.tsx'), 'NewHerePage') },
  ],
  lookupFacts: [
    { types: ['ip'], Content: lazyPart(() => import('./lookup-fact.tsx'), 'MachineFact') },
  ],
  overview: [
    { band: 'network', order: 1, Content: lazyPart(panels, 'NetworkPanel') },
    { band: 'network', order: 2, Content: lazyPart(panels, 'NewHerePanel') },
  ],
  searches: [{ heading: 'Machines', icon: Monitor, search: searchMachines }],
};
