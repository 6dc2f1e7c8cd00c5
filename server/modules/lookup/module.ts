import { dnsFiles } from '#server/demo/dns-files.ts';
import { campaign } from '#server/demo/story.ts';
import { DEMO_AUTHOR } from '#server/modules/demo/demo.ts';
import type { Module } from '#server/platform/module.ts';
import { readsOf } from '#server/platform/pool/heavy-routes.ts';
import { actionHandlers } from './action-handlers.ts';
import { classifiedHandlers } from './classified.ts';
import { dnsHandlers } from './dns-handlers.ts';
import { changeTags, setVerdict } from './judgements.ts';
import { nameHandlers } from './name-handlers.ts';
import { lookupMigrations } from './tables.ts';

export const lookupModule: Module = {
  movable: true,
  heavy: [
    { routes: readsOf(classifiedHandlers), workspace: ['verdicts'] },
    { routes: ['GET /pt/v2/actions/tags/search'], workspace: ['valueTags'] },
  ],
  migrations: lookupMigrations,
  handlers: { ...dnsHandlers, ...nameHandlers, ...actionHandlers, ...classifiedHandlers },
  demo: {
    files: dnsFiles,
    async seed(services, { tenantId }) {
      const author = { tenantId, username: DEMO_AUTHOR };
      const names = campaign.hosts.map(({ name }) => name);
      await changeTags(services, author, names.slice(0, 3), 'add', ['phishing']);
      await setVerdict(services, author, names.slice(0, 1), { classification: 'malicious' });
      await setVerdict(services, author, names.slice(1, 2), { classification: 'suspicious' });
    },
    async remove({ workspace }, tenantId) {
      const tags = workspace.deleteFrom('valueTags').where('creator', '=', DEMO_AUTHOR);
      const verdicts = workspace.deleteFrom('verdicts').where('updatedBy', '=', DEMO_AUTHOR);
      await tags.where('tenantId', '=', tenantId).execute();
      await verdicts.where('tenantId', '=', tenantId).execute();
    },
  },
};
