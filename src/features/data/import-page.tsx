import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { useRead } from '#src/api/hooks.ts';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { Stat, Stats } from '#src/ui/text/stat.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { useFormatLabel } from './formats.ts';
import { ImportEffects } from './import-effects.tsx';
import { ImportStatus, isActive, useImport } from './import-status.tsx';
import { UndoButton } from './undo-button.tsx';

function Rejections({ record: { rejections, rejected } }: { record: ImportRecord }): ReactNode {
  const isCut = rejected > rejections.length;
  return (
    <Section
      title="Rejected lines"
      description={isCut && `The first ${rejections.length} of ${formatNumber(rejected)}.`}
    >
      <ul className="divide-y rounded-lg border">
        {rejections.map(({ position, reason, excerpt }, index) => (
          <li
            key={index}
            className="grid gap-x-4 px-3 py-2 wrap-anywhere sm:grid-cols-[6rem_minmax(0,1fr)]"
          >
            <span className="row-span-2 text-muted tabular-nums first-letter:uppercase">
              {position}
            </span>
            <span className="first-letter:uppercase">{revealHidden(reason)}</span>
            <code className="font-mono text-xs text-muted">{revealHidden(excerpt)}</code>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function UndoActions({ record }: { record: ImportRecord }): ReactNode {
  const { id, batch } = record;
  const input = batch ? { batch, size: 1 } : { ids: [id] };
  const files = useRead('GET /api/v1/imports', input).data?.total ?? 1;
  return (
    <>
      <UndoButton record={record} />
      {files > 1 && record.state !== 'undone' && <UndoButton record={record} files={files} />}
    </>
  );
}

function Account({ record }: { record: ImportRecord }): ReactNode {
  const formatLabel = useFormatLabel();
  return (
    <>
      <Facts layout="row">
        <Fact label="State">
          <ImportStatus record={record} />
        </Fact>
        <Fact label="Format">{formatLabel(record.format)}</Fact>
        <Fact label="Source">{record.source}</Fact>
        <Fact label="Started">
          <Time value={record.createdAt} />
        </Fact>
        <Fact label="By">{record.createdBy}</Fact>
        {record.undoneAt && (
          <Fact label="Undone">
            <Time value={record.undoneAt} />
          </Fact>
        )}
      </Facts>
      {record.error && <Notice tone="danger">{record.error}</Notice>}
      {record.format && (
        <Stats>
          <Stat
            label="Read"
            value={record.read}
            hint={`${formatNumber(record.known)} imported before`}
          />
          <Stat label="New" value={record.added} hint="Records" />
          <Stat label="Merged" value={record.merged} hint="Into known records" />
          <Stat label="Skipped" value={record.skipped} hint="Nothing to store" />
          <Stat label="Rejected" value={record.rejected} hint="Malformed" />
        </Stats>
      )}
      {record.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {record.state !== 'undone' && !isActive(record) && <ImportEffects record={record} />}
      {record.rejections.length > 0 && <Rejections record={record} />}
    </>
  );
}

export function ImportPage(): ReactNode {
  const query = useImport(Number(useParams().id));
  const { data } = query;
  return (
    <Page
      title={data?.file ?? 'Import'}
      crumbs={[{ label: 'Workspace' }, { label: 'Data', to: pages.data() }]}
      actions={data && <UndoActions record={data} />}
    >
      <Loaded query={query}>{(record) => <Account record={record} />}</Loaded>
    </Page>
  );
}
