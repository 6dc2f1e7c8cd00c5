import { pages } from '#contract/pages.ts';
import { listEffect } from '#server/modules/data/effects.ts';
import { matchesOpenTo } from '#server/modules/intel/matches/import-effects.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { Module } from '#server/platform/module.ts';
import { detailsOfMatch } from './match-details.ts';

export const effectsOf: Module['effectsOf'] = async (services, scope) => {
  const { tenantId, start, end } = scope;
  const matches = await matchesOpenTo(services, scope);
  // A monitor's alert may belong to a project that the reader cannot see.
  const alerts = services.workspace
    .selectFrom('alerts')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .where('kind', 'in', scope.wasLeftOut ? ['match'] : ['match', 'finding', 'look-alike'])
    .where((where) => where.between('createdAt', start, end))
    // A decision that ran out just before is only told with the import.
    .where((where) => where('kind', '!=', 'finding').or('seenAt', '>=', start))
    .$if(matches !== null, (query) =>
      query.where(({ or, eb }) => or([eb('matchId', 'is', null), oneOf('matchId', matches ?? [])])),
    )
    .orderBy('id');
  return [
    await listEffect({ change: 'raised', what: 'alert' }, alerts, async (alert) => ({
      label: (await detailsOfMatch(services, alert)).title ?? alert.title,
      link: pages.alerts(alert.id),
    })),
  ];
};
