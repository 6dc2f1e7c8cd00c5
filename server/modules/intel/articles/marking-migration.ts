import type { Migration } from '#server/platform/db/migrate.ts';

/** Release 0.1.0 kept an article's marking when an edit wrote a stricter one into its text. */
export const ownMarkingsMigration: Migration = {
  database: 'reference',
  name: '0243-own-article-markings',
  sql: `
    with written as (
      select id, replace(replace(replace(replace(
        lower(title || '.' || summary), ':', ''), ' ', ''), '-', ''), '_', '') as text
      from articles where kind = 'own'
    )
    update articles set tlp = case
      when tlp = 'red' or text like '%tlpred%' then 'red'
      when tlp = 'amber+strict' or text like '%tlpamber+strict%' then 'amber+strict'
      when text like '%tlpamber%' then 'amber'
      else tlp
    end
    from written where written.id = articles.id
  `,
};
