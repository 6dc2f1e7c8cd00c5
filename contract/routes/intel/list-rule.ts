import { z } from 'zod';
import { tagList } from '#contract/fields.ts';
import { INDICATOR_TYPES, TLP_LEVELS } from '#contract/terms/intel.ts';

const ids = z.array(z.string().min(1).max(200)).max(200);

/** A rule with no `sources`, `articles`, `profiles` or `projects` draws on everything. */
export const ruleFields = {
  sources: z.array(z.int()).max(200).describe('Draw on these sources, by id'),
  articles: ids.describe('Draw on these articles, by guid'),
  profiles: ids.describe('Draw on these profiles, by id'),
  projects: ids.describe('Draw on these projects, by guid'),
  tags: tagList.describe('Keep values that have one of these tags, or whose article has'),
  types: z.array(z.enum(INDICATOR_TYPES)).describe('Keep these types. None means all'),
  minScore: z.int().min(0).max(100).nullable().describe('Keep values with at least this score'),
  maxTlp: z.enum(TLP_LEVELS).describe('The strictest marking that it may hold'),
  maxSize: z.int().min(1).nullable().describe('The most entries that it may hold'),
};

export const listRule = z.object(ruleFields);
export type ListRule = z.output<typeof listRule>;

export const DEFAULT_RULE: ListRule = {
  sources: [],
  articles: [],
  profiles: [],
  projects: [],
  tags: [],
  types: [],
  minScore: null,
  maxTlp: 'amber',
  maxSize: null,
};
