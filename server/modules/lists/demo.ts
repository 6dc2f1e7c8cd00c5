import { DAY_MS, HOUR_MS, MINUTE_MS } from '#contract/time.ts';
import { company, suppliers } from '#server/demo/story.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import { markStale } from './building/refresh.ts';
import { placeText } from './building/team-input.ts';
import { discardList } from './delete-list.ts';
import { createList } from './edit.ts';
import { selectLists } from './lists.ts';

const LISTS = [
  {
    rule: { name: 'Office resolvers (demo)' },
    readers: [
      {
        address: '10.20.0.53',
        agent: 'unbound',
        format: 'rpz',
        gapMs: 7 * DAY_MS,
        ago: 3 * MINUTE_MS,
      },
      { address: '10.20.4.2', agent: 'curl', format: 'hosts', gapMs: HOUR_MS, ago: 2 * DAY_MS },
    ],
    // Two blocks that would have been mistakes, and are held back.
    blocks: [company.block, suppliers[0]?.domain ?? company.domain],
  },
  {
    rule: { name: 'Edge firewall (demo)', types: ['ip' as const, 'url' as const], maxSize: 50_000 },
    readers: [
      {
        address: '10.20.0.1',
        agent: 'curl',
        format: 'addresses',
        gapMs: 7 * DAY_MS,
        ago: MINUTE_MS,
      },
    ],
    blocks: [],
  },
];

export const listsDemo: DemoPart = {
  async seed(services, caller) {
    const { tenantId, username: blockedBy } = caller;
    const now = Date.now();
    const taken = (await selectLists(services.workspace, { tenantId })).map(({ name }) => name);
    for (const { rule, readers, blocks } of LISTS.filter(
      (each) => !taken.includes(each.rule.name),
    )) {
      const { id: listId } = await createList(services, caller, rule, { isDemo: true });
      await services.workspace.transaction().execute(async (db) => {
        for (const { ago, ...reader } of readers) {
          await db
            .insertInto('listReaders')
            .values({ ...reader, listId, fetches: 412, lastAt: now - ago })
            .execute();
        }
        for (const value of blocks) {
          const block = {
            value,
            note: 'seen in a phishing mail',
            blockedBy,
            blockedAt: now,
            expiresAt: now + 30 * DAY_MS,
          };
          await db
            .insertInto('listBlocks')
            .values({ tenantId, listId, ...block })
            .execute();
        }
        await markStale(
          db,
          listId,
          blocks.flatMap((value) => placeText(value)?.key ?? []),
        );
      });
    }
  },

  async remove({ workspace }, tenantId) {
    await workspace.transaction().execute(async (db) => {
      const ofDemo = db.selectFrom('lists').where((where) => where.and({ tenantId, demo: 1 }));
      for (const list of await ofDemo.select(['id', 'guid']).execute()) await discardList(db, list);
    });
  },
};
