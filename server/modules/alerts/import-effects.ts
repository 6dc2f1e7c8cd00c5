import { pages } from '#contract/pages.ts';
import { listEffect } from '#server/modules/data/effects.ts';
import type { Module } from '#server/platform/module.ts';

export const effectsOf: Module['effectsOf'] = async ({ workspace }, { tenantId, start, end }) => {
  // A monitor's alert may belong to a project that the reader cannot see.
  const alerts = workspace
    .selectFrom('alerts')
    .select(['id', 'title'])
    .where('tenantId', '=', tenantId)
    .where('kind', 'in', ['match', 'finding'])
    .where((where) => where.between('createdAt', start, end))
    .orderBy('id');
  return [
    await listEffect({ change: 'raised', what: 'alert' }, alerts, ({ id, title }) => ({
      label: title,
      link: pages.alerts(id),
    })),
  ];
};
