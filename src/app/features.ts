import type { Feature } from '#src/entity/feature.ts';
import { alerts } from '#src/features/alerts/feature.tsx';
import { attackSurface } from '#src/features/attack-surface/feature.tsx';
import { bulkLookup } from '#src/features/bulk-lookup/feature.tsx';
import { certificates } from '#src/features/certificates/feature.tsx';
import { data } from '#src/features/data/feature.tsx';
import { graph } from '#src/features/graph/feature.tsx';
import { hosts } from '#src/features/hosts/feature.tsx';
import { intel } from '#src/features/intel/feature.tsx';
import { inventory } from '#src/features/inventory/feature.tsx';
import { lists } from '#src/features/lists/feature.tsx';
import { live } from '#src/features/live/feature.tsx';
import { lookAlikes } from '#src/features/look-alikes/feature.tsx';
import { lookup } from '#src/features/lookup/feature.tsx';
import { machines } from '#src/features/machines/feature.tsx';
import { overview } from '#src/features/overview/feature.tsx';
import { projects } from '#src/features/projects/feature.tsx';
import { search } from '#src/features/search/feature.tsx';
import { settings } from '#src/features/settings/feature.tsx';
import { signIn } from '#src/features/sign-in/feature.tsx';
import { start } from '#src/features/start/feature.tsx';
import { status } from '#src/features/status/feature.tsx';
import { whois } from '#src/features/whois/feature.tsx';

/** Every feature of the dashboard. */
export const features: Feature[] = [
  signIn,
  overview,
  start,
  alerts,
  lookup,
  machines,
  whois,
  certificates,
  search,
  hosts,
  projects,
  graph,
  intel,
  lists,
  attackSurface,
  inventory,
  lookAlikes,
  bulkLookup,
  data,
  live,
  settings,
  status,
];
