import { z } from 'zod';
import {
  download,
  editedFrom,
  isoTime,
  nothing,
  pageNumber,
  pageOf,
  pageSize,
  paging,
  startTime,
  success,
  tagList,
} from '#contract/fields.ts';
import { MAX_BULK_ITEMS } from '#contract/limits.ts';
import { defineRoutes } from '#contract/route.ts';
import { EXPORT_FORMATS } from '#contract/terms/exports.ts';
import {
  DATE_PRECISIONS,
  INDICATOR_TYPES,
  TLP_LEVELS,
  VALUE_ROLES,
} from '#contract/terms/intel.ts';
import {
  articleLink,
  coverage,
  indicatorFilters,
  indicatorRow,
  indicatorText,
  profileLink,
  tlp,
} from './intel-fields.ts';

const byGuid = z.object({ guid: z.string().toLowerCase() });
const MOST_LISTED_INDICATORS = 100_000;

const article = z.object({
  guid: z.string(),
  title: z.string(),
  summary: z.string().describe('Markdown'),
  type: z.enum(['public', 'private']),
  publishedDate: z.string().describe('`Mon Aug 29 20:00:00 UTC 2016`; ISO 8601 under /v2'),
  createdDate: z.string().describe('When it was imported'),
  link: z.string(),
  categories: z.array(z.string()),
  tags: z.array(z.string()),
  indicators: z.array(
    z.object({
      type: z.enum(INDICATOR_TYPES),
      count: z.int(),
      values: z.array(z.string()).describe('The first 10,000; the first 1,000 in a list'),
      source: z.enum(['public', 'private']),
    }),
  ),
  contextCount: z.int().describe('Values that it names but does not accuse'),
  publishedAt: isoTime.nullable().describe('Null if its file gave no date'),
  datePrecision: z.enum(DATE_PRECISIONS).describe('A month is given by its first day'),
  files: z
    .array(
      z.object({
        name: z.string(),
        importedAt: isoTime,
        replaced: z.boolean().describe('By a later edition'),
      }),
    )
    .describe('The latest 100 lists and reports that it was made from'),
  publisher: z.string().nullable(),
  source: z.string(),
  tlp,
  revoked: z.boolean(),
  version: z.number().describe('Rises with each edit'),
  editable: z.boolean().describe('The caller’s team wrote it'),
  ownTags: z.array(z.string()).describe('Those of its tags that the caller’s team added'),
  references: z.array(z.string()),
  cves: z.array(z.string()),
  profiles: z.array(profileLink),
});
export type Article = z.output<typeof article>;

const articleList = z.object({
  success: z.literal(true),
  articles: z.array(article),
  totalRecords: z.int(),
});

const withValues = z.boolean().default(true).describe('False leaves `values` empty, to save time');

const draftIndicator = z.object({
  type: z.enum(INDICATOR_TYPES),
  value: indicatorText,
  note: z.string().max(1000).default(''),
});
export type DraftIndicator = z.output<typeof draftIndicator>;

export const articleDraft = z.object({
  title: z.string().trim().min(1, 'Enter a title').max(300),
  summary: z.string().max(1_000_000).default(''),
  tlp: z.enum(TLP_LEVELS).optional().describe('A stricter marking in the title or the text wins'),
  published: startTime.optional(),
  link: z.url({ protocol: /^https?$/, error: 'Enter an http or https address' }).optional(),
  tags: tagList.default([]),
  profiles: z
    .array(z.string())
    .max(50)
    .default([])
    .describe('Ids, names or aliases of the profiles it is about'),
  indicators: z.array(draftIndicator).max(MAX_BULK_ITEMS).default([]),
});

const tagChange = byGuid.extend({ tags: tagList });
const ownTags = z.object({ tags: z.array(z.string()) });

export const articleRoutes = defineRoutes({
  'GET /pt/v2/articles': {
    summary: 'Articles, newest first',
    description:
      'An article with no date sorts last, and its `publishedDate` is the time of import. ' +
      '`type` is `private` for your team’s articles, providers’ and those marked amber or red.',
    access: 'viewer',
    input: z.object({
      ...paging(['published', 'created', 'title', 'indicators']),
      size: pageSize.optional().describe('Without it, every article is returned'),
      query: z.string().trim().optional().describe('Words, a tag, a CVE or an indicator'),
      tag: z.string().optional(),
      category: z.enum(['report', 'list', 'feed']).optional(),
      profile: z.string().optional().describe('The id of a profile that they name'),
      createdAfter: startTime.optional(),
      values: withValues,
    }),
    output: articleList.extend({
      notImported: z.int().describe('Events that a feed’s manifest lists, but that are not here'),
    }),
  },
  'GET /pt/v2/articles/indicator': {
    summary: 'The articles that name a value',
    access: 'viewer',
    lookup: 'query',
    input: z.object({ query: indicatorText, type: z.string().optional(), values: withValues }),
    output: articleList,
  },
  'GET /pt/v2/articles/indicators': {
    summary: 'The indicators of all articles, or of one, from the oldest article on',
    access: 'viewer',
    input: z.object({
      startDate: startTime.optional(),
      articleGuid: z.string().toLowerCase().optional(),
      page: pageNumber,
      size: z.int().min(1).max(MOST_LISTED_INDICATORS).default(MOST_LISTED_INDICATORS),
    }),
    output: z.object({
      success: z.literal(true),
      indicators: z.array(
        z.object({
          value: z.string(),
          type: z.string(),
          source: z.string(),
          guid: z.string(),
          link: z.string(),
          publishedDate: z.string(),
          tags: z.array(z.string()),
          tlp,
        }),
      ),
      totalRecords: z.int(),
    }),
  },
  'GET /pt/v2/articles/:guid': {
    summary: 'One article',
    access: 'viewer',
    input: byGuid.extend({ values: withValues }),
    output: article,
  },
  'GET /api/v1/articles/tags': {
    summary: 'The tags in use on articles, most used first',
    access: 'viewer',
    input: nothing,
    output: z.object({ results: z.array(z.object({ name: z.string(), count: z.int() })) }),
  },
  'GET /api/v1/articles/seen': {
    summary: 'How many indicators of each article own sensors have seen, by guid',
    access: 'viewer',
    input: nothing,
    output: z.object({ results: z.record(z.string(), z.int()) }),
  },
  'GET /api/v1/articles/:guid/coverage': {
    summary: 'How many of an article’s indicators were seen here, and what could be checked',
    access: 'viewer',
    input: byGuid,
    output: coverage,
  },
  'GET /api/v1/articles/:guid/indicators': {
    summary: 'An article’s indicators, those seen here first, then its context',
    access: 'viewer',
    input: byGuid.extend({
      ...indicatorFilters,
      role: z.enum(VALUE_ROLES).optional(),
      ...paging(['seen', 'value', 'type', 'firstSeen', 'lastSeen']),
    }),
    output: pageOf(indicatorRow),
  },
  'PUT /api/v1/articles/:guid/roles': {
    summary: 'Make values of an article indicators or context; a new import keeps the choice',
    access: 'analyst',
    input: byGuid.extend({
      values: z.array(indicatorText).min(1).max(MAX_BULK_ITEMS),
      role: z.enum(VALUE_ROLES),
    }),
    output: z.object({ changed: z.int() }),
  },
  'PUT /api/v1/imports/roles': {
    summary: 'Choose the roles of values that a preview listed, before their article is stored',
    access: 'analyst',
    input: z.object({
      article: z.object({ guid: z.string().min(1).max(255), title: z.string().max(2000) }),
      values: z
        .array(z.object({ type: z.enum(INDICATOR_TYPES), value: indicatorText }))
        .min(1)
        .max(MAX_BULK_ITEMS),
      role: z.enum(VALUE_ROLES),
    }),
    output: z.object({ changed: z.int() }),
  },
  'GET /api/v1/articles/:guid/export': {
    summary: 'An article’s indicators as a file that carries its TLP marking',
    access: 'viewer',
    input: byGuid.extend({ format: z.enum(EXPORT_FORMATS) }),
    output: download,
  },
  'POST /api/v1/articles/extract': {
    summary: 'Find the indicators in the text of a report, for review; nothing is stored',
    access: 'analyst',
    input: z.object({
      text: z.string().max(1_000_000, 'is too long to paste; import it as a file'),
      article: byGuid.shape.guid
        .optional()
        .describe('The team’s article whose text this will replace'),
    }),
    output: z.object({
      tlp,
      results: z.array(
        draftIndicator.extend({
          doubt: z.string().nullable().describe('Why it is probably not an indicator'),
        }),
      ),
    }),
  },
  'POST /api/v1/articles': {
    summary: 'Write an article',
    access: 'analyst',
    input: articleDraft,
    output: articleLink,
  },
  'PUT /api/v1/articles/:guid': {
    summary: 'Replace an article that the team wrote',
    access: 'analyst',
    input: articleDraft.extend({ ...byGuid.shape, ...editedFrom({ version: z.number() }) }),
    output: articleLink,
  },
  'DELETE /api/v1/articles/:guid': {
    summary: 'Delete an article; an imported one returns only if a person imports it again',
    access: 'analyst',
    input: byGuid,
    output: success,
  },
  'POST /api/v1/articles/:guid/tags': {
    summary: 'Add the team’s own tags to an article',
    access: 'analyst',
    input: tagChange,
    output: ownTags,
  },
  'PUT /api/v1/articles/:guid/tags': {
    summary: 'Replace the team’s own tags on an article',
    access: 'analyst',
    input: tagChange,
    output: ownTags,
  },
  'DELETE /api/v1/articles/:guid/tags': {
    summary: 'Remove the team’s own tags from an article',
    access: 'analyst',
    input: tagChange,
    output: ownTags,
  },
});
