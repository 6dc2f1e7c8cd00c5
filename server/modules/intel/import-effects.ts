import { pages } from '#contract/pages.ts';
import { listEffect } from '#server/modules/data/effects.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import type { Module } from '#server/platform/module.ts';

export const effectsOf: Module['effectsOf'] = async (
  { reference },
  { sources, start, finished },
) => {
  const articles = reference
    .selectFrom('articles')
    .select(['guid', 'title'])
    .where(oneOf('source', sources))
    .where('kind', 'not in', ['announced', 'own'])
    .where((where) => where.between('importedAt', start, finished))
    .orderBy('id');
  return [
    await listEffect({ change: 'added', what: 'article' }, articles, ({ guid, title }) => ({
      label: title,
      link: pages.article(guid),
    })),
  ];
};
