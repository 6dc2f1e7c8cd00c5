import { pages } from '#contract/pages.ts';
import { listEffect } from '#server/modules/data/effects.ts';
import type { Module } from '#server/platform/module.ts';

export const effectsOf: Module['effectsOf'] = async ({ workspace }, { tenantId, start, end }) => {
  const assets = workspace
    .selectFrom('assets')
    .select(['uuid', 'name'])
    .where('tenantId', '=', tenantId)
    .where((where) => where.between('createdAt', start, end))
    .orderBy('name');
  return [
    await listEffect({ change: 'added', what: 'asset' }, assets, ({ uuid, name }) => ({
      label: name,
      link: pages.asset(uuid),
    })),
  ];
};
