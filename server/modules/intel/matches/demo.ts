import { campaign, daysAgo } from '#server/demo/story.ts';
import type { DemoPart } from '#server/modules/demo/demo-part.ts';
import { DEMO_AUTHOR } from '#server/modules/demo/demo.ts';
import { placeValue } from '#server/modules/intel/indicators/keys.ts';
import { oneOf } from '#server/platform/db/sql.ts';

export const matchesDemo: DemoPart = {
  // The servers that the campaign has left were dealt with long ago.
  async seed({ workspace }, { tenantId }, today) {
    const left = campaign.servers.filter(({ to }) => to > 0);
    await workspace
      .updateTable('matches')
      .set({ state: 'acknowledged', decidedBy: DEMO_AUTHOR, decidedAt: daysAgo(today, 30) })
      .where('tenantId', '=', tenantId)
      .where(
        oneOf(
          'key',
          left.map(({ address }) => placeValue(address).key),
        ),
      )
      .execute();
  },

  async remove({ workspace }, tenantId) {
    const decided = { tenantId, decidedBy: DEMO_AUTHOR };
    await workspace
      .deleteFrom('matches')
      .where((where) => where.and(decided))
      .execute();
  },
};
