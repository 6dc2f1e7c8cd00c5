import { kitFiles } from '#server/demo/kit-files.ts';
import { scanFiles } from '#server/demo/scan-files.ts';
import type { Module } from '#server/platform/module.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import { attributeHandlers } from './attribute-handlers.ts';
import { readPorts } from './ports.ts';
import { attributesOf, keysOfHost, pairsOf, selectionOf, type Sought } from './selections.ts';
import { serviceHandlers } from './service-handlers.ts';

export const hostsModule: Module = {
  movable: true,
  handlers: { ...attributeHandlers, ...serviceHandlers },
  demo: { files: (today) => [...scanFiles(today), ...kitFiles(today)] },

  async summarise({ workspace, sightings }, caller, value) {
    const { ids: sources } = await visibleSources(workspace, caller.tenantId);
    const count = async (sought: Sought): Promise<number> =>
      (await sightings.activity(await selectionOf(sightings, sources, sought))).total;
    const counts = {
      components: await count(attributesOf('component', value)),
      trackers: await count(attributesOf('tracker', value)),
      cookies: await count(attributesOf('cookie-domain', value)),
      host_pairs:
        (await count(pairsOf(value, 'children'))) + (await count(pairsOf(value, 'parents'))),
    };
    if (value.type !== 'ip') return counts;
    const { ports, partial } = await readPorts(sightings, sources, keysOfHost(value));
    return { ...counts, services: ports.length, partial };
  },
};
