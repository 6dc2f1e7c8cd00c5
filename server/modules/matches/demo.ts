import { oneOf } from '#server/db/sql.ts';
import type { DemoPart } from '#server/demo/demo-part.ts';
import { DEMO_AUTHOR } from '#server/demo/demo.ts';
import { campaign, daysAgo } from '#server/demo/story.ts';
import { placeValue } from '#server/modules/intel/keys.ts';

/** The servers that the campaign has left were dealt with long ago. */
export const seedDecisions: DemoPart['seed'] = async ({ workspace }, { tenantId }, today) => {
  const keys = campaign.servers
    .filter(({ to }) => to > 0)
    .map(({ address }) => placeValue(address).key);
  await workspace
    .updateTable('matches')
    .set({ state: 'acknowledged', decidedBy: DEMO_AUTHOR, decidedAt: daysAgo(today, 30) })
    .where('tenantId', '=', tenantId)
    .where(oneOf('key', keys))
    .execute();
};
