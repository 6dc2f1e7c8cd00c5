import { z } from 'zod';
import { download, isoTime, nothing, success } from '#contract/fields.ts';
import { defineRoutes } from '#contract/route.ts';

const jobStatus = z.object({
  name: z.string(),
  state: z.enum(['idle', 'waiting', 'running', 'retrying', 'failed']),
  waiting: z.int().describe('Runs that are due and have not begun'),
  lastSuccessAt: isoTime.nullable().describe('Runs are remembered for eight days'),
  nextRunAt: isoTime.nullable(),
  error: z.string().nullable().describe('Why it is being retried, or why its last run failed'),
});
export type JobStatus = z.output<typeof jobStatus>;

const sourceStatus = z.object({
  id: z.int(),
  name: z.string(),
  organization: z.string(),
  records: z.int(),
  lastSeen: isoTime.nullable().describe('The time of its newest sighting'),
  updatedAt: isoTime.nullable().describe('When it last received data'),
});
export type SourceStatus = z.output<typeof sourceStatus>;

const status = z.object({
  version: z.string(),
  startedAt: isoTime,
  memoryBytes: z.number(),
  disk: z.object({
    freeBytes: z.number(),
    totalBytes: z.number(),
    parts: z.array(z.object({ name: z.string(), bytes: z.number() })),
  }),
  jobs: z.array(jobStatus),
  sources: z.array(sourceStatus),
  storeProblem: z.string().nullable().describe('Why the sightings, and so sources, cannot be read'),
  backups: z.object({
    folder: z.string(),
    everyHours: z.int().nullable(),
    keep: z.int(),
    coversSightings: z.boolean(),
    archives: z.array(z.object({ name: z.string(), bytes: z.number(), createdAt: isoTime })),
  }),
});
export type Status = z.output<typeof status>;

export const operationsRoutes = defineRoutes({
  'GET /api/v1/status': {
    summary: 'Jobs, the freshness of every source, disk use and backups',
    access: 'operator',
    input: nothing,
    output: status,
  },
  'GET /api/v1/metrics': {
    summary: 'Metrics in the text format of Prometheus',
    access: 'operator',
    input: nothing,
    output: download,
  },
  'POST /api/v1/backups': {
    summary: 'Write a backup to the server’s backup folder, in the background',
    access: 'operator',
    input: nothing,
    output: success,
  },
});
