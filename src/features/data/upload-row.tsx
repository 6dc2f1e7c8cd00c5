import { useMutation } from '@tanstack/react-query';
import { ArrowRight, FileText, X } from 'lucide-react';
import { type FormEvent, type ReactNode, useId } from 'react';
import { pages } from '#contract/pages.ts';
import type { ImportRecord } from '#contract/routes/data/data.ts';
import { UNCLEAR_LIST } from '#contract/terms/sources.ts';
import { useRead } from '#src/api/hooks.ts';
import { pageOfTarget, toTarget } from '#src/entity/value/target.ts';
import { Button, ButtonLink, IconButton } from '#src/ui/controls/button.tsx';
import { Input } from '#src/ui/controls/inputs.tsx';
import { formatBytes, formatNumber, shorten } from '#src/ui/text/format.ts';
import { Progress } from '#src/ui/text/progress.tsx';
import { CompleteChoice } from './complete-choice.tsx';
import { EditionChoice } from './edition-choice.tsx';
import { FormatChoice } from './format-choice.tsx';
import { describeOutcome, DetailsLink, ImportStatus, isActive } from './import-status.tsx';
import { ListQuestion } from './list-question.tsx';
import { needsMapping, ReadingChoice, useMappingDialog } from './reading-choice.tsx';
import { UploadPreview } from './upload-preview.tsx';
import { previewUpload } from './upload-queue.ts';
import { changeUpload, dismissUploads, mayHoldIntelligence, type Upload } from './uploads.ts';

/** What was assumed about a log's times must be seen, not looked up. */
const ASSUMPTION = /^The (?:log names no|dates do not show)/;

interface UploadRowProps {
  upload: Upload;
  /** No other file waits, so its button is the page's primary action. */
  alone: boolean;
  onStart: () => void;
}

function SourceForm({ upload, alone, onStart }: UploadRowProps): ReactNode {
  const id = useId();
  const preview = useMutation({ mutationFn: previewUpload });
  const askColumns = useMappingDialog(upload);

  function start(event: FormEvent): void {
    event.preventDefault();
    if (needsMapping(upload)) askColumns();
    else onStart();
  }

  return (
    <form onSubmit={start} className="flex min-w-0 items-center gap-2">
      <label htmlFor={id} className="text-muted">
        Source
      </label>
      <Input
        id={id}
        value={upload.source}
        maxLength={64}
        placeholder={upload.format?.source ?? 'By format'}
        onChange={(event) => changeUpload(upload.id, { source: event.target.value })}
        className="max-w-44"
      />
      {upload.preview === undefined && mayHoldIntelligence(upload) && (
        <Button busy={preview.isPending} onClick={() => preview.mutate(upload)}>
          Preview
        </Button>
      )}
      <Button type="submit" variant={alone ? 'primary' : 'secondary'}>
        {needsMapping(upload) ? 'Map the columns' : 'Import'}
      </Button>
    </form>
  );
}

/** Whoever drops in a report wants to know first whether it touches them. */
function ArticleButton({ guid }: { guid: string }): ReactNode {
  const coverage = useRead('GET /api/v1/articles/:guid/coverage', { guid }).data;
  const isChecked = coverage && coverage.sensors.length > 0 && !coverage.pending;
  const unchecked = coverage?.unchecked.reduce((sum, { count }) => sum + count, 0) ?? 0;
  return (
    <ButtonLink icon={ArrowRight} to={pages.article(guid)} className="sm:ml-auto">
      Open the article
      {isChecked && `: ${formatNumber(coverage.seen)} of ${formatNumber(coverage.total)} seen here`}
      {isChecked && unchecked > 0 && `, ${formatNumber(unchecked)} not checked`}
    </ButtonLink>
  );
}

function Outcome({ record }: { record: ImportRecord }): ReactNode {
  const warnings = record.warnings.filter((text, index) => index === 0 || ASSUMPTION.test(text));
  const example = record.state === 'done' && record.example;
  return (
    <div className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-2 max-xl:basis-full">
      <ImportStatus record={record} />
      {!isActive(record) && (
        <p className="max-w-xl wrap-anywhere text-muted">
          {record.error ? (
            <span className="text-danger">{record.error}</span>
          ) : (
            `${describeOutcome(record)}.`
          )}{' '}
          {warnings.length > 0 && <span className="text-warning">{warnings.join(' ')} </span>}
          <span className="text-accent">
            <DetailsLink record={record}>Details</DetailsLink>
          </span>
        </p>
      )}
      {record.state === 'done' && record.article && <ArticleButton guid={record.article} />}
      {example && (
        <ButtonLink
          icon={ArrowRight}
          to={pageOfTarget(toTarget(example))}
          className="max-w-full sm:ml-auto"
        >
          <span className="truncate">Look up {shorten(example, 32)}</span>
        </ButtonLink>
      )}
    </div>
  );
}

/** A chosen file, from the telling of its format to the result of its import. */
export function UploadRow(props: UploadRowProps): ReactNode {
  const { file, format, stage, preview } = props.upload;
  const isRecognised = stage.name !== 'detecting' && stage.name !== 'refused';
  const problem = 'problem' in stage && stage.problem;
  const refusal = stage.name === 'sent' ? stage.record.error : problem;
  const isUnclear = Boolean(refusal && refusal.includes(UNCLEAR_LIST));
  const mayChoose =
    stage.name === 'refused' ? file.size > 0 : stage.name === 'ready' && format !== null;
  return (
    <li className="flex items-start gap-3 py-2.5 pr-2 pl-4">
      <FileText className="mt-2.5 text-muted max-sm:hidden" />
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-2">
        <div className="min-w-40 flex-1 wrap-anywhere">
          <p className="font-medium">{file.name}</p>
          <p className="text-xs text-muted">
            {formatBytes(file.size)}
            {isRecognised && ` · ${format?.label ?? 'Archive'}`}
            {stage.name === 'detecting' && ' · Reading…'}
            {mayChoose && <FormatChoice upload={props.upload} />}
            {mayChoose && <ReadingChoice upload={props.upload} />}
            {mayChoose && format?.kind === 'scan' && <CompleteChoice upload={props.upload} />}
            {mayChoose && format?.name === 'indicator-list' && (
              <EditionChoice upload={props.upload} />
            )}
          </p>
          {problem && !isUnclear && <p className="mt-1 text-danger">{problem}</p>}
        </div>
        {isUnclear && <ListQuestion upload={props.upload} />}
        {stage.name === 'ready' && !isUnclear && <SourceForm {...props} />}
        {stage.name === 'ready' && preview && (
          <UploadPreview upload={props.upload} preview={preview} isOpen={props.alone} />
        )}
        {stage.name === 'sent' && !isUnclear && <Outcome record={stage.record} />}
        {stage.name === 'waiting' && <span className="text-muted">Waiting</span>}
        {stage.name === 'sending' && (
          <>
            <span className="text-muted">Uploading</span>
            <Progress label={`Upload of ${file.name}`} value={stage.progress} className="w-32" />
          </>
        )}
      </div>
      {stage.name === 'sending' ? (
        <IconButton icon={X} label={`Stop uploading ${file.name}`} onClick={stage.cancel} />
      ) : (
        <IconButton
          icon={X}
          label={`Dismiss ${file.name}`}
          onClick={() => dismissUploads([props.upload])}
        />
      )}
    </li>
  );
}
