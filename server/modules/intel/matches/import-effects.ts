import { pages, withQuery } from '#contract/pages.ts';
import { listEffect } from '#server/modules/data/effects.ts';
import { textOfKey } from '#server/modules/intel/indicators/keys.ts';
import type { Module } from '#server/platform/module.ts';

export const effectsOf: Module['effectsOf'] = async ({ workspace }, { tenantId, start, end }) => {
  const matches = workspace
    .selectFrom('matches')
    .select('key')
    .where('tenantId', '=', tenantId)
    .where('assessment', 'is not', null)
    .where((where) => where.between('foundAt', start, end))
    .orderBy('key');
  return [
    await listEffect({ change: 'raised', what: 'match' }, matches, ({ key }) => ({
      label: textOfKey(key),
      link: withQuery(pages.matches(), { tab: 'all', filter: textOfKey(key) }),
    })),
  ];
};
