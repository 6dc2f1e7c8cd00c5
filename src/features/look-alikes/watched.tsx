import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import type {
  LookAlikeSearchRecord,
  WatchedRecord,
} from '#contract/routes/attack-surface/look-alikes.ts';
import type { LookAlikeSearch, WatchOrigin } from '#contract/terms/look-alikes.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useDenied } from '#src/api/session.ts';
import { HealthBadge } from '#src/entity/live/health-badge.tsx';
import { ListTable } from '#src/entity/tables.tsx';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { List, Panel } from '#src/ui/layout/panel.tsx';
import { type Loadable } from '#src/ui/layout/states.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { actionsColumn, type Column, numberColumn } from '#src/ui/table/columns.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';

export const SEARCHES: Record<LookAlikeSearch, { label: string; does: string }> = {
  certificates: { label: 'Certificate search', does: 'Asks crt.sh about each brand, once a day.' },
  'new-domains': {
    label: 'New registrations',
    does: 'Downloads a list each day, and keeps only the hits.',
  },
  permutations: { label: 'Permutations', does: 'Resolves likely misspellings, one a second.' },
};
const ORIGINS: Record<WatchOrigin, string> = { seed: 'Seed', brand: 'Brand', added: 'Added here' };

const schema = z.object({ domain: z.string().trim().min(1) });

function WatchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const watch = useEdit('POST /api/v1/look-alikes/watched', 'Now watched');
  return (
    <FormDialog
      title="Watch a domain"
      description="Every name that is stored, and every later one, is compared with it."
      schema={schema}
      defaults={{ domain: '' }}
      submit="Watch"
      onSubmit={watch.submit}
      onClose={onClose}
    >
      <TextField
        name="domain"
        label="Domain"
        hint="One of your own, or of a vendor or a bank that you rely on."
      />
    </FormDialog>
  );
}

export function WatchButton(): ReactNode {
  const show = useDialog();
  return (
    <Button
      variant="primary"
      icon={Plus}
      disabledReason={useDenied('analyst')}
      onClick={() => show((close) => <WatchDialog onClose={close} />)}
    >
      Watch a domain
    </Button>
  );
}

function ToggleButton({ row: { domain, watched } }: { row: WatchedRecord }): ReactNode {
  const start = useEdit('POST /api/v1/look-alikes/watched', 'Now watched');
  const stop = useEdit('DELETE /api/v1/look-alikes/watched', 'No longer watched');
  const edit = watched ? stop : start;
  const verb = watched ? 'Stop watching' : 'Watch';
  return (
    <Button
      size="small"
      aria-label={`${verb} ${domain}`}
      busy={Boolean(edit.pending)}
      disabledReason={useDenied('analyst')}
      onClick={() => edit.run({ domain })}
    >
      {verb}
    </Button>
  );
}

const columns: Column<WatchedRecord>[] = [
  {
    id: 'domain',
    header: 'Domain or brand',
    sort: 'asc',
    value: (row) => row.domain,
    cell: (row) => (
      <>
        <span className="font-mono">{row.domain}</span> {!row.watched && <Badge>Not watched</Badge>}
      </>
    ),
  },
  { id: 'origin', header: 'From', sort: 'asc', value: (row) => ORIGINS[row.origin] },
  numberColumn('lookAlikes', 'Look-alikes', (row) => row.lookAlikes, {
    cell: ({ domain, lookAlikes }) =>
      lookAlikes > 0 ? (
        <Link className="link" to={pages.lookAlikes({ tab: 'all', resembles: domain })}>
          {formatNumber(lookAlikes)}
        </Link>
      ) : (
        '0'
      ),
  }),
  actionsColumn((row) => <ToggleButton row={row} />),
];

function SearchItem({
  search,
  health,
  message,
  waiting,
  lastAt,
}: LookAlikeSearchRecord): ReactNode {
  const { label, does } = SEARCHES[search];
  return (
    <li className="flex flex-wrap justify-between gap-x-4 gap-y-1 px-4 py-2">
      <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
        <div className="font-medium">{label}</div>
        <div className="text-muted">
          {does} {message && revealHidden(message)}
        </div>
      </div>
      <div className="flex flex-wrap items-baseline gap-x-3 text-muted">
        {waiting > 0 && <span>{formatNumber(waiting)} to ask</span>}
        {lastAt && <Time value={lastAt} age="only" />}
        <HealthBadge health={health} />
      </div>
    </li>
  );
}

interface WatchedTabProps {
  query: Loadable<Output<'GET /api/v1/look-alikes/watched'>>;
  empty: ReactNode;
}

export function WatchedTab({ query, empty }: WatchedTabProps): ReactNode {
  const sources = (
    <ButtonLink size="small" variant="ghost" to={pages.data('live')}>
      Providers and feeds
    </ButtonLink>
  );
  return (
    <>
      <ListTable
        noun="watched name"
        rows={query.data?.results}
        rowId={(row) => row.domain}
        {...{ columns, query, empty }}
      />
      {query.data && (
        <Panel title="Searches" actions={sources} flush>
          <List>
            {query.data.searches.map((search) => (
              <SearchItem key={search.search} {...search} />
            ))}
          </List>
        </Panel>
      )}
    </>
  );
}
