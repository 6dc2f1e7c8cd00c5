import type { ReactNode } from 'react';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { Dialog } from '#src/ui/overlays/dialog.tsx';
import { formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { Stat, Stats } from '#src/ui/text/stat.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { useFormatLabel } from './formats.ts';
import { ImportStatus, useImport } from './import-status.tsx';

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

function ImportDialog({
  opened,
  onClose,
}: {
  opened: ImportRecord;
  onClose: () => void;
}): ReactNode {
  const record = useImport(opened.id).data ?? opened;
  const formatLabel = useFormatLabel();
  return (
    <Dialog wide title={record.file} onClose={onClose}>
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
      </Facts>
      {record.error && <Notice tone="danger">{record.error}</Notice>}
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
      {record.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {record.rejections.length > 0 && <Rejections record={record} />}
    </Dialog>
  );
}

export function DetailsButton({
  record,
  children,
}: {
  record: ImportRecord;
  children: ReactNode;
}): ReactNode {
  const show = useDialog();
  return (
    <button
      type="button"
      className="row-link h-6"
      onClick={() => show((close) => <ImportDialog opened={record} onClose={close} />)}
    >
      {children}
    </button>
  );
}
