import { z } from 'zod';
import {
  download,
  editedFrom,
  isoTime,
  nothing,
  pageOf,
  paging,
  success,
  tagList,
} from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';
import { ARTIFACT_TYPES } from '#contract/terms/artifacts.ts';
import { EXPORT_FORMATS } from '#contract/terms/exports.ts';
import { TLP_LEVELS } from '#contract/terms/intel.ts';
import { VISIBILITIES } from '#contract/terms/projects.ts';
import { email } from '#contract/user-fields.ts';

export const guid = z.string().trim().toLowerCase().max(100);
const visibility = z.enum(VISIBILITIES);
const markdown = z.string().max(100_000).describe('Markdown');
const oneProject = z.object({ project: guid });
const tagChange = oneProject.extend({ tags: tagList });
const noteText = z.string().trim().min(1, 'Write a note').max(100_000).describe('Markdown');
const owner = z.string().trim().optional().describe('An organization, an e-mail address or `me`');

export const projectFields = z.object({
  name: z.string().trim().min(1, 'Enter a name').max(200),
  visibility,
  description: markdown,
  featured: z.boolean(),
  tags: tagList,
});

const projectRecord = z.object({
  guid: z.string(),
  name: z.string(),
  description: z.string(),
  visibility,
  featured: z.boolean(),
  active: z.boolean().describe('False once it is archived'),
  owner: z.string().describe('The creator of an `analyst` project; otherwise the organization'),
  organization: z.string(),
  creator: z.string(),
  subscribers: z.array(z.string()),
  collaborators: z.array(z.string()),
  tags: z.array(z.string()),
  created: z.string(),
  link: z.null(),
  can_edit: z.boolean(),
  links: z.object({ self: z.string(), tag: z.string(), artifact: z.string() }),
  success: z.literal(true),
});
export type ProjectRecord = z.output<typeof projectRecord>;

const projectList = z.object({ results: z.array(projectRecord), success: z.literal(true) });

const projectSummary = projectRecord.omit({ link: true, links: true, success: true }).extend({
  created: isoTime,
  updated: isoTime,
  artifacts: z.int(),
  can_manage: z.boolean().describe('May share and delete it'),
  can_subscribe: z.boolean(),
});
export type ProjectSummary = z.output<typeof projectSummary>;

const projectDetail = projectSummary.extend({
  types: z.array(z.object({ type: z.enum(ARTIFACT_TYPES), count: z.int() })),
  monitored: z.int(),
  notes: z.int(),
});
export type ProjectDetail = z.output<typeof projectDetail>;

const note = z.object({ id: z.int(), author: z.string(), text: z.string(), created: isoTime });
export type ProjectNote = z.output<typeof note>;

const activity = z.object({ id: z.int(), actor: z.string(), summary: z.string(), at: isoTime });
export type ProjectActivity = z.output<typeof activity>;

export const projectRoutes = defineRoutes({
  'GET /pt/v2/project': {
    summary: 'The projects that the caller may see; with `project`, also the fields of that one',
    description: '`link` is always null. Under `/v2`, `created` ends in `+00:00`.',
    access: 'viewer',
    inputAliases: { guid: 'project' },
    input: z.object({
      project: guid.optional(),
      owner,
      creator: z.string().trim().optional(),
      organization: z.string().trim().optional(),
      visibility: visibility.optional(),
      featured: z.boolean().optional(),
    }),
    output: z.union([projectRecord.extend(projectList.shape), projectList]),
  },
  'PUT /pt/v2/project': {
    summary: 'Create a project',
    access: 'analyst',
    input: projectFields.extend({
      visibility: visibility.default('private'),
      description: markdown.default(''),
      featured: z.boolean().default(false),
      tags: tagList.default([]),
    }),
    output: projectRecord,
  },
  'POST /api/v1/matches/:id/project': {
    summary: 'Make a project of a match, or find the one that was made of it',
    access: 'analyst',
    input: z.object({ id: z.int() }),
    output: z.object({ guid, created: z.boolean() }),
  },
  'POST /pt/v2/project': {
    summary: 'Change, share, archive or restore a project',
    description: 'Changing what an archived project holds gives 409.',
    access: 'analyst',
    input: projectFields.partial().extend({
      project: guid,
      active: z.boolean().optional(),
      collaborators: z.array(email).max(1000).optional(),
      ...editedFrom({
        name: z.string(),
        description: z.string(),
        collaborators: z.array(z.string()),
      }),
    }),
    output: projectRecord,
  },
  'DELETE /pt/v2/project': {
    summary: 'Delete a project with its artifacts and notes',
    access: 'analyst',
    input: oneProject,
    output: projectRecord,
  },
  'POST /pt/v2/project/tag': {
    summary: 'Add tags to a project',
    access: 'analyst',
    input: tagChange,
    output: projectRecord,
  },
  'PUT /pt/v2/project/tag': {
    summary: 'Replace the tags of a project',
    access: 'analyst',
    input: tagChange,
    output: projectRecord,
  },
  'DELETE /pt/v2/project/tag': {
    summary: 'Remove tags from a project',
    access: 'analyst',
    input: tagChange,
    output: projectRecord,
  },
  'GET /pt/v2/project/tag': {
    summary: 'A project with its tags',
    access: 'viewer',
    input: oneProject,
    output: projectRecord,
  },
  'GET /api/v1/projects': {
    summary: 'A page of projects, with the size of each',
    access: 'viewer',
    input: z.object({
      ...paging(['updated', 'created', 'name', 'owner', 'visibility', 'artifacts']),
      owner,
      visibility: visibility.optional(),
      featured: z.boolean().optional(),
      tag: z.string().optional(),
      state: z.enum(['active', 'archived', 'all']).default('active'),
      holding: z.string().max(8192).optional().describe('Keep those that hold this value'),
    }),
    output: pageOf(projectSummary),
  },
  'GET /api/v1/project-facets': {
    summary: 'The owners, creators and tags by which projects can be filtered',
    access: 'viewer',
    input: nothing,
    output: z.object({ owners: z.array(z.string()), tags: z.array(z.string()) }),
  },
  'GET /api/v1/projects/:project': {
    summary: 'One project, with its counts',
    access: 'viewer',
    input: oneProject,
    output: projectDetail,
  },
  'POST /api/v1/projects/:project/subscription': {
    summary: 'Receive the alerts of a project, or stop',
    access: 'viewer',
    input: oneProject.extend({ subscribed: z.boolean() }),
    output: success,
  },
  'GET /api/v1/projects/:project/export': {
    summary: 'A project as a file',
    description:
      'STIX and MISP identifiers stay the same between exports, so a receiver updates its copy. ' +
      "Free text has the STIX pattern `[x-spoor-artifact:value = '…']` and the MISP type " +
      '`other`. A MISP event is unpublished, for your organization only.',
    access: 'viewer',
    input: oneProject.extend({
      format: z.enum(EXPORT_FORMATS),
      tlp: z.enum(TLP_LEVELS).optional().describe('Mark the file with this level'),
    }),
    output: download,
  },
  'GET /api/v1/projects/:project/activity': {
    summary: 'Who did what in a project',
    access: 'viewer',
    input: oneProject.extend(paging(['at'])),
    output: pageOf(activity),
  },
  'GET /api/v1/projects/:project/notes': {
    summary: 'The notes of a project, newest first',
    access: 'viewer',
    input: oneProject,
    output: z.object({ results: z.array(note) }),
  },
  'POST /api/v1/projects/:project/notes': {
    summary: 'Add a note',
    access: 'analyst',
    input: oneProject.extend({ text: noteText }),
    output: note,
  },
  'PUT /api/v1/projects/:project/notes/:id': {
    summary: 'Rewrite a note of your own',
    access: 'analyst',
    input: oneProject.extend({ id: z.int(), text: noteText, ...editedFrom({ text: z.string() }) }),
    output: note,
  },
  'DELETE /api/v1/projects/:project/notes/:id': {
    summary: 'Delete a note: your own, or any in a project that you manage',
    access: 'analyst',
    input: oneProject.extend({ id: z.int() }),
    output: success,
  },
});
