import type { ReactNode } from 'react';
import type { Status } from '#contract/routes/workspace/operations.ts';
import { useEdit } from '#src/api/hooks.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { List, ListItem, Panel } from '#src/ui/layout/panel.tsx';
import { capitalize, countOf, formatBytes } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';

const ARCHIVES_SHOWN = 4;

export function DiskPanel({ disk }: Pick<Status, 'disk'>): ReactNode {
  const room = `${formatBytes(disk.freeBytes)} free of ${formatBytes(disk.totalBytes)}`;
  return (
    <Panel title="Disk use" description={room} flush>
      <List>
        {disk.parts.map(({ name, bytes }) => (
          <ListItem key={name} aside={<span className="tabular-nums">{formatBytes(bytes)}</span>}>
            {capitalize(name)}
          </ListItem>
        ))}
      </List>
    </Panel>
  );
}

export function BackupsPanel({ status }: { status: Status }): ReactNode {
  const { folder, everyHours, keep, coversSightings, archives } = status.backups;
  const request = useEdit('POST /api/v1/backups', 'Backup started');
  const state = status.jobs.find(({ name }) => name === 'backup')?.state;
  const isBusy = Boolean(request.pending) || state === 'running' || state === 'waiting';
  return (
    <Panel
      title="Backups"
      description={everyHours ? `Every ${countOf(everyHours, 'hour')}` : 'Not scheduled'}
      actions={
        <Button size="small" busy={isBusy} onClick={() => request.run({})}>
          Back up now
        </Button>
      }
      flush
    >
      <List>
        {archives.slice(0, ARCHIVES_SHOWN).map(({ name, bytes, createdAt }) => (
          <ListItem key={name} aside={formatBytes(bytes)}>
            <Time value={createdAt} />
          </ListItem>
        ))}
      </List>
      <div className="flex flex-col gap-2 px-4 py-3 text-muted">
        {!coversSightings && (
          <Notice tone="warning">
            Sightings are kept in PostgreSQL or CockroachDB, and these backups do not cover them.
          </Notice>
        )}
        <p>
          {archives.length === 0 && 'There is no backup yet. '}
          The last {keep} are kept in <code className="font-mono text-xs break-all">{folder}</code>.
        </p>
        {!everyHours && (
          <p>
            For one a day, serve with{' '}
            <code className="font-mono text-xs whitespace-nowrap">--backup-every 24</code>.
          </p>
        )}
      </div>
    </Panel>
  );
}
