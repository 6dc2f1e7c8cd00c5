// A rule as its form holds it.
import { z } from 'zod';
import { DEFAULT_RULE, type ListRule, ruleFields } from '#contract/routes/intel/list-rule.ts';
import type { ListOrigin, ListRecord } from '#contract/routes/intel/lists.ts';

const optionalNumber = (pattern: RegExp, message: string) =>
  z.string().trim().regex(pattern, message);

export const ruleSchema = z.object({
  origins: z.custom<ListOrigin[]>(),
  tags: ruleFields.tags,
  types: ruleFields.types,
  maxTlp: ruleFields.maxTlp,
  minScore: optionalNumber(/^(?:\d{0,2}|100)$/, 'Give a number from 0 to 100'),
  maxSize: optionalNumber(/^(?:[1-9]\d{0,8})?$/, 'Give a whole number above 0'),
});

export const listSchema = ruleSchema.extend({ name: z.string().trim().min(1).max(100) });
export type ListValues = z.input<typeof listSchema>;

export function toValues(list?: ListRecord): ListValues {
  const { tags, types, maxTlp, minScore, maxSize } = list ?? DEFAULT_RULE;
  const numbers = { minScore: String(minScore ?? ''), maxSize: String(maxSize ?? '') };
  return { name: list?.name ?? '', origins: list?.origins ?? [], tags, types, maxTlp, ...numbers };
}

export function toRule({
  origins,
  tags,
  types,
  maxTlp,
  minScore,
  maxSize,
}: z.input<typeof ruleSchema>): ListRule {
  const idsOf = (kind: ListOrigin['kind']): string[] =>
    origins.filter((each) => each.kind === kind).map(({ id }) => id);
  const numberIn = (text: string): number | null => (text.trim() === '' ? null : Number(text));
  return {
    sources: idsOf('sources').map(Number),
    articles: idsOf('articles'),
    profiles: idsOf('profiles'),
    projects: idsOf('projects'),
    tags,
    types,
    minScore: numberIn(minScore),
    maxTlp,
    maxSize: numberIn(maxSize),
  };
}
