import { z } from 'zod';
import { anyValue, bulk, tagList, tagMeta, tagName } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { type Classification, CLASSIFICATIONS } from '#contract/terms/classification.ts';

/** Existing clients spell two of the classifications differently. */
export const classificationInput = z
  .enum([...CLASSIFICATIONS, 'non-malicious', 'unknown', ''])
  .transform((word): Classification => {
    if (word === 'unknown') return '';
    return word === 'non-malicious' ? 'non_malicious' : word;
  });

const oneValue = z.object({ query: anyValue });
const tagChange = oneValue.extend({ tags: tagList });
const flagChange = oneValue.extend({ status: z.boolean() });

const tags = z.object({ tags: z.array(z.string()) });
const classification = z.object({ classification: z.enum([...CLASSIFICATIONS, '']) });
const everCompromised = z.object({ everCompromised: z.boolean() });
const dynamicDns = z.object({ dynamicDns: z.boolean() });
const sinkhole = z.object({ sinkhole: z.boolean() });

export const actionRoutes = defineRoutes({
  'GET /pt/v2/actions/tags': {
    summary: 'The tags of a value',
    access: 'viewer',
    input: oneValue,
    output: tags,
  },
  'POST /pt/v2/actions/tags': {
    summary: 'Add tags to a value',
    access: 'analyst',
    input: tagChange,
    output: tags,
  },
  'PUT /pt/v2/actions/tags': {
    summary: 'Replace the tags of a value',
    access: 'analyst',
    input: tagChange,
    output: tags,
  },
  'DELETE /pt/v2/actions/tags': {
    summary: 'Remove tags from a value',
    access: 'analyst',
    input: tagChange,
    output: tags,
  },
  'GET /pt/v2/actions/tags/search': {
    summary: 'The values that have a tag',
    access: 'viewer',
    input: z.object({ query: tagName }),
    output: z.object({
      results: z.array(
        z.object({
          focus: z.string(),
          user_tags: z.array(z.string()),
          system_tags: z.array(z.string()),
          tags: z.array(z.string()),
          tag_meta: tagMeta,
          username: z.string(),
        }),
      ),
    }),
  },
  'GET /api/v1/tags': {
    summary: 'The tags in use on values, most used first',
    access: 'viewer',
    input: z.object({}),
    output: z.object({ results: z.array(z.object({ name: z.string(), count: z.int() })) }),
  },
  'POST /api/v1/tags': {
    summary: 'Add tags to many values at once',
    access: 'analyst',
    input: z.object({ queries: bulk(anyValue), tags: tagList }),
    output: tags.extend({
      added: z
        .array(z.object({ tag: z.string(), queries: z.array(z.string()) }))
        .describe('For each tag, the values that did not have it before'),
    }),
  },
  'DELETE /api/v1/tags': {
    summary: 'Remove tags from many values at once',
    access: 'analyst',
    input: z.object({ queries: bulk(anyValue), tags: tagList }),
    output: tags,
  },
  'GET /pt/v2/actions/classification': {
    summary: 'The classification of a value',
    access: 'viewer',
    input: oneValue,
    output: classification,
  },
  'POST /pt/v2/actions/classification': {
    summary: 'Classify a value; `unknown` or an empty string clears it',
    access: 'analyst',
    input: oneValue.extend({ classification: classificationInput }),
    output: classification,
  },
  'GET /pt/v2/actions/bulk/classification': {
    summary: 'The classifications of many values, keyed as they were sent',
    access: 'viewer',
    inputAliases: { queries: 'query' },
    input: z.object({ query: bulk(z.string().trim()) }),
    output: z.object({ success: z.literal(true), results: z.record(z.string(), classification) }),
  },
  'POST /pt/v2/actions/bulk/classification': {
    summary: 'Classify many values at once',
    access: 'analyst',
    inputAliases: { query: 'queries' },
    input: z.object({ queries: bulk(anyValue), classification: classificationInput }),
    output: classification,
  },
  'GET /pt/v2/actions/ever-compromised': {
    summary: 'Whether a value was ever compromised',
    access: 'viewer',
    input: oneValue,
    output: everCompromised,
  },
  'POST /pt/v2/actions/ever-compromised': {
    summary: 'Say whether a value was ever compromised',
    access: 'analyst',
    input: flagChange,
    output: everCompromised,
  },
  'GET /pt/v2/actions/dynamic-dns': {
    summary: 'Whether a name is dynamic DNS',
    access: 'viewer',
    input: oneValue,
    output: dynamicDns,
  },
  'POST /pt/v2/actions/dynamic-dns': {
    summary: 'Say whether a name is dynamic DNS',
    access: 'analyst',
    input: flagChange,
    output: dynamicDns,
  },
  'GET /pt/v2/actions/sinkhole': {
    summary: 'Whether an address is a sinkhole',
    access: 'viewer',
    input: oneValue,
    output: sinkhole,
  },
  'POST /pt/v2/actions/sinkhole': {
    summary: 'Say whether an address is a sinkhole',
    access: 'analyst',
    input: flagChange,
    output: sinkhole,
  },
});
