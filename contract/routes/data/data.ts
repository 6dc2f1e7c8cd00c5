import { z } from 'zod';
import { isoTime, nothing, pageOf, paging, success } from '#contract/fields.ts';
import { IMPORTS_A_POLL } from '#contract/limits.ts';
import { defineRoutes } from '#contract/route.ts';
import { IMPORT_STATES, SOURCE_KINDS, VANTAGES } from '#contract/terms/sources.ts';
import {
  columns,
  dateOrder,
  logSettings,
  mappingPreview,
  mappingText,
  timeZone,
} from './log-reading.ts';
import { importEffect, intelligencePreview } from './preview.ts';

export const sourceName = z
  .string()
  .trim()
  .min(1, 'Enter a name for the source')
  .max(64)
  .regex(/^[^,\p{Cc}]+$/u, 'A source name holds no commas or control characters');

export const retentionDays = z
  .int('Enter a whole number of days')
  .min(1, 'Keep at least one day')
  .max(36_500)
  .nullable()
  .describe('Sightings last seen longer ago are deleted; null keeps them all');

const fileName = z
  .string()
  .trim()
  .min(1)
  .max(1024)
  .default('upload')
  .describe('Its name, with any folders that give its report’s date and title');
const batchName = z.string().min(1).max(64);
const byId = z.object({ id: z.int() });
const waitForUndo = z.boolean().default(true).describe('Answer when it has been undone');
const day = z.iso.date('Enter a day, as 2024-03-01');

export const undoneDays = z.object({
  start: day.describe('The first day, in UTC'),
  end: day.optional().describe('The last day; by default, the first'),
});

const importRecord = z.object({
  id: z.int(),
  file: z.string(),
  format: z.string().nullable(),
  source: z.string().nullable(),
  state: z.enum(IMPORT_STATES),
  progress: z.number().nullable().describe('From 0 to 1; null when the size is unknown'),
  read: z.int().describe('Lines or entries in the file'),
  added: z.int().describe('Records that the source did not hold before'),
  merged: z.int().describe('Sightings of records that it did hold'),
  backfilled: z.int().describe('Records that earlier imports of its known lines left out'),
  rejected: z.int().describe('Malformed lines or entries'),
  skipped: z.int().describe('Lines or entries that hold nothing to store'),
  known: z.int().describe('Lines or entries that an earlier import has stored'),
  undone: z.int().describe('Known lines or entries that were undone, and stay out'),
  warnings: z.array(z.string()),
  rejections: z
    .array(z.object({ position: z.string(), reason: z.string(), excerpt: z.string() }))
    .describe('The first hundred'),
  error: z.string().nullable(),
  example: z.string().nullable().describe('A value from the file, to look up'),
  article: z.string().nullable().describe('The guid of the first article with indicators in it'),
  createdBy: z.string(),
  createdAt: isoTime,
  finishedAt: isoTime.nullable(),
  batch: z.string().nullable().describe('Shared by the files that were imported together'),
  undoable: z.boolean(),
  undoneAt: isoTime.nullable(),
});
export type ImportRecord = z.output<typeof importRecord>;

const previewRecord = importRecord.extend({
  preview: z.literal(true).optional().describe('Nothing was stored, and the id is 0'),
  intelligence: intelligencePreview.nullable().optional().describe('In a preview of indicators'),
});
export type PreviewRecord = z.output<typeof previewRecord>;

const sourceRecord = z.object({
  id: z.int(),
  name: z.string(),
  kind: z.enum(SOURCE_KINDS),
  vantage: z.enum(VANTAGES),
  shared: z.boolean().describe('Every organization on the instance reads it'),
  demo: z.boolean(),
  contacts: z.boolean().describe('Keeps which of your machines contacted a name or address'),
  retentionDays,
  timeZone: z.string().nullable().describe('Of times that name no zone; null is UTC'),
  dateOrder: dateOrder.nullable(),
  columns: z.string().nullable().describe('The mapping of its CSV or JSON logs'),
  removing: z.boolean(),
  editable: z.boolean(),
  records: z.int(),
  firstSeen: isoTime.nullable(),
  lastSeen: isoTime.nullable(),
  updatedAt: isoTime.nullable().describe('When it last received data'),
});
export type SourceRecord = z.output<typeof sourceRecord>;

const formatRecord = z.object({
  name: z.string(),
  label: z.string(),
  howTo: z.string().describe('How to produce such a file'),
  source: z.string().describe('The source that it goes to unless another is named'),
  kind: z.enum(SOURCE_KINDS),
  hasLocalTimes: z.boolean().optional().describe('Its times are read in the source’s zone'),
});
export type FormatRecord = z.output<typeof formatRecord>;

export const dataRoutes = defineRoutes({
  'POST /api/v1/imports': {
    summary: 'Import the file that is the request body',
    access: 'importer',
    upload: true,
    input: z.object({
      file: fileName,
      source: sourceName.optional(),
      format: z.string().optional(),
      editionOf: z
        .string()
        .toLowerCase()
        .optional()
        .describe('The guid of the list that this file is a new edition of'),
      vantage: z
        .enum(VANTAGES)
        .optional()
        .describe(
          'Where the source observes from; an existing source must already have this vantage',
        ),
      complete: z
        .boolean()
        .optional()
        .describe(
          "The scan is complete for its hosts, so it closes its tool's findings that it lacks",
        ),
      targets: z
        .string()
        .optional()
        .describe('With `complete`: scanned hosts or blocks that are not in the file, with commas'),
      contacts: z.boolean().default(true),
      ...logSettings.shape,
      batch: batchName
        .optional()
        .describe('Any label; imports that share it can be undone together'),
      restore: z
        .boolean()
        .optional()
        .describe(
          'Bring back what was undone. By default yes, but not for a log that is posted with a key; a sensor key never does',
        ),
      wait: z.boolean().default(false).describe('Answer when it has ended; 400 if it failed'),
      preview: z.boolean().default(false).describe('Store nothing, and say what would happen'),
    }),
    output: previewRecord,
  },
  'POST /api/v1/imports/detect': {
    summary: 'Tell the format of a file from its first 256 KiB, sent as the request body',
    access: 'analyst',
    upload: true,
    input: z.object({ file: fileName }),
    output: z.object({
      format: formatRecord.nullable(),
      source: z.string().optional().describe('A source that remembers the columns of this file'),
      archive: z.boolean().describe('Each file inside goes to the source of its own format'),
      problem: z.string().nullable().describe('Why it cannot be imported'),
    }),
  },
  'POST /api/v1/imports/columns': {
    summary: 'Guess or try a mapping on the start of a CSV or JSON log, sent as the request body',
    access: 'analyst',
    upload: true,
    input: logSettings.extend({
      file: fileName,
      source: sourceName.optional(),
      columns: mappingText.optional(),
    }),
    output: mappingPreview,
  },
  'GET /api/v1/imports': {
    summary: 'Imports, with their counts',
    access: 'viewer',
    input: z.object({
      ...paging(['createdAt', 'file', 'read', 'added', 'rejected']),
      state: z.enum(IMPORT_STATES).optional(),
      batch: batchName.optional(),
      ids: z.array(z.int()).max(IMPORTS_A_POLL).optional(),
    }),
    output: pageOf(importRecord).extend({
      active: z.int().describe('Queued, running or being undone'),
    }),
  },
  'GET /api/v1/imports/:id': {
    summary: 'One import, with its progress and rejected lines',
    access: 'importer',
    input: byId,
    output: importRecord,
  },
  'GET /api/v1/imports/:id/effects': {
    summary: 'What was added, closed and raised while an import, or its command, ran',
    access: 'viewer',
    input: byId,
    output: z.object({
      results: z.array(importEffect),
      shared: z.boolean().describe('Other files of its command may have caused some'),
      partial: z
        .boolean()
        .describe('It overlapped a deletion, so only articles and matches are told'),
    }),
  },
  'DELETE /api/v1/imports/:id': {
    summary: 'Undo an import, as if it had never happened; people’s decisions stay',
    access: 'analyst',
    input: byId.extend({
      batch: z.boolean().default(false).describe('Also the other imports of its batch'),
      wait: waitForUndo,
    }),
    output: importRecord,
  },
  'POST /api/v1/imports/:id/cancel': {
    summary: 'Stop an import; what it has stored stays, and importing the file again resumes',
    access: 'analyst',
    input: byId,
    output: importRecord,
  },
  'GET /api/v1/formats': {
    summary: 'The file formats that can be imported',
    access: 'viewer',
    input: nothing,
    output: z.object({ results: z.array(formatRecord) }),
  },
  'GET /api/v1/sources': {
    summary: 'Where the stored data came from',
    access: 'viewer',
    input: z.object(paging(['name', 'kind', 'records', 'updatedAt'], { order: 'asc' })),
    output: pageOf(sourceRecord),
  },
  'POST /api/v1/sources/:id': {
    summary: 'Change a source; only the operator shares one or changes a shared one',
    access: 'admin',
    input: byId.extend({
      vantage: z.enum(VANTAGES).optional(),
      contacts: z.boolean().optional(),
      shared: z.boolean().optional(),
      retentionDays: retentionDays.optional(),
      timeZone: timeZone.nullish(),
      dateOrder: dateOrder.nullish(),
      columns: columns.nullish(),
    }),
    output: sourceRecord,
  },
  'DELETE /api/v1/sources/:id': {
    summary: 'Remove a source with all its data',
    access: 'admin',
    input: byId,
    output: sourceRecord,
  },
  'DELETE /api/v1/sources/:id/days': {
    summary: 'Undo some days of a sensor’s source; they are then listed among the imports',
    access: 'admin',
    input: byId.extend({ ...undoneDays.shape, wait: waitForUndo }),
    output: importRecord,
  },
  'GET /api/v1/demo': {
    summary: 'Whether the workspace holds demo data, and values worth looking up in it',
    access: 'viewer',
    input: nothing,
    output: z.object({
      state: z.enum(['absent', 'loading', 'loaded', 'removing']),
      examples: z.array(z.object({ value: z.string(), description: z.string() })),
    }),
  },
  'POST /api/v1/demo': {
    summary: 'Load demo data in the background',
    access: 'admin',
    input: nothing,
    output: success,
  },
  'DELETE /api/v1/demo': {
    summary: 'Remove all demo data',
    access: 'admin',
    input: nothing,
    output: success,
  },
});
