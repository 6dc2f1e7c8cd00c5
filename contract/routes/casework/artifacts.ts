import { z } from 'zod';
import {
  anyValue,
  bulk,
  isoTime,
  pageNumber,
  pageOf,
  pageSize,
  paging,
  tagList,
  tagMeta,
} from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { tlp } from '#contract/routes/intel/intel-fields.ts';
import { ARTIFACT_TYPES } from '#contract/terms/artifacts.ts';
import { CLASSIFICATIONS } from '#contract/terms/classification.ts';
import { TLP_LEVELS } from '#contract/terms/intel.ts';
import { guid } from './projects.ts';

const artifactType = z.enum(ARTIFACT_TYPES);
const strings = z.array(z.string());

export const newArtifact = z.object({
  project: guid,
  query: z.string(),
  type: z
    .string()
    .optional()
    .describe(`Guessed if left out. One of ${ARTIFACT_TYPES.join(', ')}`),
  tags: tagList.default([]),
  monitor: z.boolean().default(false),
  context: z.string().trim().max(300).default('').describe('How it was found, in words'),
  origin: z.string().max(8192).default('').describe('The path of the page on which it was found'),
  tlp: z.enum(TLP_LEVELS).optional().describe('A stricter marking from intelligence wins'),
});

export const artifactChange = z.object({
  artifact: guid,
  monitor: z.boolean().optional(),
  tags: tagList.optional(),
  query: z.string().optional().describe('Cannot be changed'),
  type: z.string().optional().describe('Cannot be changed'),
});

/** Each item is checked by itself, so that one at fault does not refuse the others. */
function separately<Item extends z.ZodType>(item: Item) {
  return bulk(z.union([item, z.unknown()]));
}

const tagFields = z.object({
  user_tags: strings,
  system_tags: strings,
  tag_meta: tagMeta,
  success: z.literal(true),
});

const artifactRecord = tagFields.extend({
  guid: z.string(),
  query: z.string(),
  type: artifactType,
  project: z.string(),
  owner: z.string(),
  organization: z.string(),
  creator: z.string(),
  created: z.string(),
  monitor: z.boolean(),
  monitorable: z.boolean(),
  global_tags: strings,
  tlp,
  context: z.string(),
  links: z.object({ self: z.string(), project: z.string(), tag: z.string() }),
});
export type ArtifactRecord = z.output<typeof artifactRecord>;

const changedArtifact = artifactRecord.extend({
  success: z.object({ tags: z.literal(true), monitor: z.literal(true) }),
});
const failedItem = z.object({ success: z.literal(false), error: z.string() });
export type FailedItem = z.output<typeof failedItem>;

const tagsOfOne = tagFields.extend({ tags: strings.describe('System tags, then user tags') });
const tagsOfSeveral = tagsOfOne.extend({
  results: z.record(z.string(), tagsOfOne).optional().describe('By guid, if several were named'),
});
export type ArtifactTags = z.output<typeof tagsOfSeveral>;

const addedArtifact = artifactRecord.extend({
  added: z.boolean().describe('False if the project held it already'),
});
const someArtifacts = z.object({ artifact: bulk(guid) });
const tagChange = someArtifacts.extend({ tags: tagList });

const artifactRow = z.object({
  guid: z.string(),
  query: z.string(),
  type: artifactType,
  tags: strings,
  systemTags: strings,
  tlp,
  classification: z.enum([...CLASSIFICATIONS, '']),
  monitor: z.boolean(),
  creator: z.string(),
  context: z.string(),
  origin: z.string(),
  created: isoTime,
});
export type ArtifactRow = z.output<typeof artifactRow>;

const monitor = z.object({ monitor: z.boolean() });

export const artifactRoutes = defineRoutes({
  'GET /pt/v2/artifact': {
    summary: 'One artifact (by `artifact`, or by `project` and `query`), or a list of them',
    description: 'It returns every match unless given `page` and `size`.',
    access: 'viewer',
    input: z.object({
      artifact: guid.optional(),
      project: guid.optional(),
      query: z.string().optional(),
      type: artifactType.optional(),
      owner: z.string().trim().optional(),
      creator: z.string().trim().optional(),
      organization: z.string().trim().optional(),
      page: pageNumber,
      size: pageSize.optional().describe('All of them unless given'),
    }),
    output: z.union([
      z.object({ artifacts: z.array(artifactRecord), success: z.literal(true) }),
      artifactRecord,
    ]),
  },
  'PUT /pt/v2/artifact': {
    summary: 'Add an artifact to a project; one that is there already gains the tags',
    description:
      'A missing `type` is guessed. Forty hex digits are a `certificate_sha1`, so send ' +
      '`hash_sha1` for a file. One word is a `pdns_keyword`.',
    access: 'analyst',
    input: newArtifact,
    output: artifactRecord,
  },
  'POST /pt/v2/artifact': {
    summary: 'Switch monitoring, or replace the tags',
    access: 'analyst',
    input: artifactChange,
    output: changedArtifact,
  },
  'DELETE /pt/v2/artifact': {
    summary: 'Delete an artifact',
    access: 'analyst',
    input: z.object({ artifact: guid }),
    output: artifactRecord,
  },
  'PUT /pt/v2/artifact/bulk': {
    summary: 'Add many artifacts; one that fails is keyed by its query, in single quotes',
    access: 'analyst',
    input: z.object({ artifacts: separately(newArtifact) }),
    output: z.record(z.string(), z.discriminatedUnion('success', [addedArtifact, failedItem])),
  },
  'POST /pt/v2/artifact/bulk': {
    summary: 'Change many artifacts, each by itself',
    description: 'Each item is reported by its guid, as a record or as `{success: false, error}`.',
    access: 'analyst',
    input: z.object({ artifacts: separately(artifactChange) }),
    output: z.record(z.string(), z.union([changedArtifact, failedItem])),
  },
  'DELETE /pt/v2/artifact/bulk': {
    summary: 'Delete many artifacts; one that fails is keyed by its guid, in single quotes',
    access: 'analyst',
    aliases: ['DELETE /pt/v2/account/artifact/bulk'],
    input: z.object({ artifacts: separately(z.string()) }),
    output: z.record(z.string(), z.discriminatedUnion('success', [artifactRecord, failedItem])),
  },
  'GET /pt/v2/artifact/tag': {
    summary: 'The tags of one artifact or of several',
    access: 'viewer',
    input: someArtifacts,
    output: tagsOfSeveral,
  },
  'POST /pt/v2/artifact/tag': {
    summary: 'Add tags to artifacts',
    description: 'For several artifacts, the tag routes change all or none.',
    access: 'analyst',
    input: tagChange,
    output: tagsOfSeveral,
  },
  'PUT /pt/v2/artifact/tag': {
    summary: 'Replace the tags of artifacts',
    access: 'analyst',
    input: tagChange,
    output: tagsOfSeveral,
  },
  'DELETE /pt/v2/artifact/tag': {
    summary: 'Remove tags from artifacts',
    access: 'analyst',
    input: tagChange,
    output: tagsOfSeveral,
  },
  'GET /pt/v2/actions/monitor': {
    summary: 'Whether a project of the organization monitors a value',
    access: 'viewer',
    input: z.object({ query: anyValue }),
    output: monitor,
  },
  'POST /pt/v2/actions/monitor': {
    summary: 'Monitor a value, or stop; one that no project holds goes into the project "Monitors"',
    access: 'analyst',
    input: z.object({ query: anyValue, status: z.boolean() }),
    output: monitor,
  },
  'GET /pt/v2/account/monitors': {
    summary: 'What the organization monitors',
    access: 'viewer',
    input: z.object({}),
    output: z.object({ monitors: z.array(z.object({ focus: z.string(), tags: strings })) }),
  },
  'GET /api/v1/projects/:project/artifacts': {
    summary: 'A page of a project’s artifacts',
    access: 'viewer',
    input: z.object({
      project: guid,
      ...paging(['created', 'query', 'type', 'creator', 'monitor']),
      type: z.array(artifactType).optional(),
      classification: z.enum([...CLASSIFICATIONS, 'none']).optional(),
      monitor: z.boolean().optional(),
      tag: z.string().optional(),
    }),
    output: pageOf(artifactRow),
  },
  'GET /api/v1/projects/:project/artifact-tags': {
    summary: 'The tags on a project’s artifacts',
    access: 'viewer',
    input: z.object({ project: guid }),
    output: z.object({ tags: strings }),
  },
  'GET /api/v1/artifacts': {
    summary: 'The artifacts with a tag, in all projects that the caller may see',
    access: 'viewer',
    input: z.object({ tag: z.string().trim(), ...paging(['created', 'query', 'type']) }),
    output: pageOf(artifactRow.extend({ project: z.string(), projectName: z.string() })),
  },
});
