import type { Status } from '#contract/routes/workspace/operations.ts';
import type { RequestCounts } from '#server/platform/http/request-meter.ts';

export const METRICS_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

/** One whose value is null is left out, as Prometheus expects of what is unknown. */
type Sample = [value: number | null, labels?: Record<string, string | number>, suffix?: string];

const seconds = (time: string | null | undefined): number | null =>
  time ? Date.parse(time) / 1000 : null;

const escape = (text: string): string => text.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n');

function family(type: string, name: string, help: string, samples: Sample[]): string {
  const lines = samples.flatMap(([value, labels = {}, suffix = '']) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}="${escape(`${text}`)}"`);
    const selector = pairs.length > 0 ? `{${pairs.join(',')}}` : '';
    return value === null ? [] : `${name}${suffix}${selector} ${value}\n`;
  });
  return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join('')}`;
}

const gauge = (name: string, help: string, ...samples: Sample[]): string =>
  family('gauge', name, help, samples);

function requestMetrics({ byRoute, durations, totalMs }: RequestCounts): string[] {
  const requests = [...byRoute].flatMap(([route, statuses]) =>
    [...statuses].map(([status, count]): Sample => [count, { route, status }]),
  );
  let total = 0;
  const buckets = durations.map(({ boundMs, count }): Sample => {
    total += count;
    return [total, { le: boundMs === Infinity ? '+Inf' : boundMs / 1000 }, '_bucket'];
  });
  return [
    family('counter', 'spoor_http_requests_total', 'Requests answered.', requests),
    family('histogram', 'spoor_http_request_duration_seconds', 'Time to answer.', [
      ...buckets,
      [totalMs / 1000, {}, '_sum'],
      [total, {}, '_count'],
    ]),
  ];
}

function jobMetrics({ jobs }: Status): string[] {
  const each = (valueOf: (job: Status['jobs'][number]) => number | null): Sample[] =>
    jobs.map((job) => [valueOf(job), { name: job.name }]);
  return [
    gauge('spoor_job_waiting', 'Runs that are due.', ...each((job) => job.waiting)),
    gauge('spoor_job_failing', '1 if its last run failed.', ...each((job) => (job.error ? 1 : 0))),
    gauge(
      'spoor_job_last_success_timestamp_seconds',
      'When it last ended well.',
      ...each((job) => seconds(job.lastSuccessAt)),
    ),
  ];
}

function dataMetrics({ sources, storeProblem, disk, backups }: Status): string[] {
  const each = (valueOf: (source: Status['sources'][number]) => number | null): Sample[] =>
    sources.map((source) => [
      valueOf(source),
      { organization: source.organization, source: source.name },
    ]);
  const parts = disk.parts.map(({ name, bytes }): Sample => [bytes, { part: name }]);
  return [
    gauge('spoor_store_up', '1 if the sightings can be read.', [storeProblem ? 0 : 1]),
    gauge('spoor_source_records', 'Records held.', ...each((source) => source.records)),
    gauge(
      'spoor_source_last_received_timestamp_seconds',
      'When it last received data.',
      ...each((source) => seconds(source.updatedAt)),
    ),
    gauge('spoor_data_bytes', 'Size of each part of the data folder.', ...parts),
    gauge('spoor_disk_free_bytes', 'Room left on the disk of the data folder.', [disk.freeBytes]),
    gauge('spoor_last_backup_timestamp_seconds', 'When the newest archive was written.', [
      seconds(backups.archives[0]?.createdAt),
    ]),
  ];
}

export function formatMetrics(status: Status, requests: RequestCounts): string {
  const { user, system } = process.cpuUsage();
  return [
    gauge('spoor_build_info', 'The running version.', [1, { version: status.version }]),
    gauge('process_start_time_seconds', 'When it started.', [seconds(status.startedAt)]),
    gauge('process_resident_memory_bytes', 'Memory in use.', [status.memoryBytes]),
    family('counter', 'process_cpu_seconds_total', 'Processor time.', [[(user + system) / 1e6]]),
    ...requestMetrics(requests),
    ...jobMetrics(status),
    ...dataMetrics(status),
  ].join('');
}
