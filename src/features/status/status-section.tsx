import type { ReactNode } from 'react';
import type { Status } from '#contract/routes/workspace/operations.ts';
import { useRead } from '#src/api/hooks.ts';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { countOf, formatAge, formatBytes } from '#src/ui/text/format.ts';
import { Stat, Stats } from '#src/ui/text/stat.tsx';
import { FreshnessTable, JobsTable } from './status-tables.tsx';
import { BackupsPanel, DiskPanel } from './storage-panels.tsx';

const POLL_MS = 3000;
const LOW_DISK_SHARE = 0.05;

function Summary({ status }: { status: Status }): ReactNode {
  const { disk, jobs, storeProblem } = status;
  const used = disk.parts.reduce((sum, { bytes }) => sum + bytes, 0);
  const waiting = jobs.reduce((sum, job) => sum + job.waiting, 0);
  return (
    <>
      {storeProblem && <Notice tone="danger">{storeProblem}</Notice>}
      {disk.freeBytes < disk.totalBytes * LOW_DISK_SHARE && (
        <Notice tone="warning">
          The disk is nearly full. When it is, edits and imports are refused until there is room.
        </Notice>
      )}
      <Stats>
        <Stat
          label="Version"
          value={status.version}
          hint={`Started ${formatAge(Date.parse(status.startedAt))}`}
        />
        <Stat
          label="Failing jobs"
          value={jobs.filter((job) => job.error).length}
          hint={`${countOf(waiting, 'run')} waiting`}
        />
        <Stat
          label="Data folder"
          value={formatBytes(used)}
          hint={`${formatBytes(disk.freeBytes)} free`}
        />
        <Stat label="Memory" value={formatBytes(status.memoryBytes)} />
      </Stats>
    </>
  );
}

export function StatusSection(): ReactNode {
  const query = useRead('GET /api/v1/status', {}, { poll: POLL_MS });
  return (
    <Loaded query={query}>
      {(status) => (
        <>
          <Section
            title="This instance"
            description="Across all organizations. Prometheus can read the same at /api/v1/metrics."
          >
            <Summary status={status} />
            <div className="grid gap-4 lg:grid-cols-2">
              <DiskPanel disk={status.disk} />
              <BackupsPanel status={status} />
            </div>
          </Section>
          <Section
            title="Jobs"
            description="Work done in the background. Each run has three attempts."
          >
            <JobsTable jobs={status.jobs} />
          </Section>
          {!status.storeProblem && (
            <Section
              title="Freshness"
              description="When each source last received data, the longest silent first."
            >
              <FreshnessTable sources={status.sources} />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
