import type { ReactNode } from 'react';
import type { LogSettings } from '#contract/routes/data/log-reading.ts';
import { MAPPED_FORMAT } from '#contract/terms/log-reading.ts';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { ClockDialog } from './clock-fields.tsx';
import { useFormats } from './formats.ts';
import { MappingDialog } from './mapping-dialog.tsx';
import { chooseFormat } from './upload-queue.ts';
import { changeUpload, type Upload } from './uploads.ts';

/** Nobody has seen the guess of its columns yet. */
export function needsMapping({ format, settings, isRemembered }: Upload): boolean {
  return format?.name === MAPPED_FORMAT && !settings?.columns && !isRemembered;
}

export function useMappingDialog(upload: Upload): () => void {
  const format = useFormats().data?.results.find(({ name }) => name === MAPPED_FORMAT);
  const show = useDialog();

  function save(settings: LogSettings): void {
    changeUpload(upload.id, { settings });
    if (format) chooseFormat(upload, format);
  }

  return () => show((close) => <MappingDialog upload={upload} onSave={save} onClose={close} />);
}

/** The link to a log's time zone, or to the columns of a file that may be a log. */
export function ReadingChoice({ upload }: { upload: Upload }): ReactNode {
  const { id, file, format, settings = {} } = upload;
  const show = useDialog();
  const askColumns = useMappingDialog(upload);
  const askZone = (): void =>
    show((close) => (
      <ClockDialog
        of={file.name}
        current={settings}
        unset="The source’s, or else UTC"
        onSave={async (chosen) => changeUpload(id, { settings: chosen })}
        onClose={close}
      />
    ));

  const isMapped = format?.name === MAPPED_FORMAT;
  const isTable = /\.(?:csv|tsv|json|jsonl|ndjson)(?:\.gz)?$/i.test(file.name);
  const asksColumns = isMapped || (isTable && (!format || format.name === 'indicator-list'));
  if (needsMapping(upload) || !(asksColumns || format?.hasLocalTimes)) return null;
  return (
    <>
      {' · '}
      <button type="button" className="link" onClick={asksColumns ? askColumns : askZone}>
        {isMapped && 'Change the columns'}
        {!isMapped &&
          (asksColumns ? 'Map it as a log' : (settings.timeZone ?? 'Set the time zone'))}
      </button>
    </>
  );
}
