import { registrationFiles } from '#server/demo/registration-files.ts';
import type { Module } from '#server/platform/module.ts';
import { asksForManyDocuments } from '#server/platform/pool/heavy-routes.ts';
import { openView } from '#server/store/sources/view.ts';
import { whoisHandlers } from './handlers.ts';
import { readCurrent } from './read.ts';
import { rereadJob, rereadMigration } from './reread.ts';

export const whoisModule: Module = {
  migrations: [rereadMigration],
  jobs: [rereadJob],
  movable: true,
  heavy: [
    { routes: ['GET /pt/v2/whois/search/keyword'] },
    { routes: ['GET /pt/v2/whois/search'], when: asksForManyDocuments },
  ],
  handlers: whoisHandlers,
  demo: { files: registrationFiles },

  async describeValues(services, tenantId, values) {
    const names = values.filter(({ type }) => type === 'domain');
    if (names.length === 0) return new Map();
    const view = await openView(services, tenantId);
    return new Map(
      [...(await readCurrent(view, names))].map(([name, { state }]) => [
        name,
        { systemTags: [state === 'registered' ? 'registered' : 'not_registered'] },
      ]),
    );
  },
};
