import { type ReactNode, useState } from 'react';
import type { IntelligencePreview, PreviewedValue } from '#contract/routes/data/preview.ts';
import { CONTEXT_LABELS } from '#contract/terms/intel.ts';
import { useEdit } from '#src/api/hooks.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Input } from '#src/ui/controls/inputs.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { countOf, errorMessage, formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { previewUpload } from './upload-queue.ts';
import type { Upload } from './uploads.ts';

const FIRST_VALUES = 8;
const MORE_VALUES = 50;

function Standing({
  value: { role, reason, discount, seen },
}: {
  value: PreviewedValue;
}): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-1.5">
      {role === 'context' && <Badge>{reason ? CONTEXT_LABELS[reason] : 'Context'}</Badge>}
      {role === 'indicator' && !discount && <Badge tone="danger">Accused</Badge>}
      {discount && <Badge>Would not count</Badge>}
      {seen && (
        <Badge tone="warning">
          {seen.machines === 0
            ? 'Seen here'
            : `${seen.daily ? 'Used daily' : 'Reached'} by ${countOf(seen.machines, 'machine')}`}
        </Badge>
      )}
    </span>
  );
}

function ValueRow({ upload, value }: { upload: Upload; value: PreviewedValue }): ReactNode {
  const decide = useEdit('PUT /api/v1/imports/roles');
  const [state, setState] = useState<{ isBusy?: boolean; problem?: string }>({});
  const role = value.role === 'context' ? 'indicator' : 'context';
  const passage = [value.discount, value.heading, value.note !== value.heading && value.note];

  async function change(): Promise<void> {
    setState({ isBusy: true });
    try {
      await decide.submit({ article: value.article, values: [value], role });
      await previewUpload(upload);
      setState({});
    } catch (error) {
      setState({ problem: errorMessage(error) });
    }
  }

  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 py-1.5">
      <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
        <p className="font-mono">{revealHidden(value.value)}</p>
        <p className="line-clamp-2 text-xs text-muted">
          {revealHidden(passage.filter(Boolean).join(' · '))}
        </p>
        {state.problem && <p className="text-danger">{state.problem}</p>}
      </div>
      <Standing value={value} />
      <Button size="small" className="w-32" busy={state.isBusy} onClick={change}>
        Mark as {role}
      </Button>
    </li>
  );
}

interface UploadPreviewProps {
  upload: Upload;
  preview: IntelligencePreview;
  /** Among many files, each shows its values only when asked. */
  isOpen: boolean;
}

/** What a report or a list would accuse and match, before it is stored. */
export function UploadPreview({ upload, preview, isOpen }: UploadPreviewProps): ReactNode {
  const { accused, discounted, context, summary, seen, partial } = preview;
  const [shown, setShown] = useState(isOpen ? FIRST_VALUES : 0);
  const [filter, setFilter] = useState('');
  // Values keep their first places, so that none moves from under the pointer as its role changes.
  const [order] = useState(() => new Map(preview.values.map(({ value }, place) => [value, place])));
  const placeOf = ({ value }: PreviewedValue): number => order.get(value) ?? order.size;
  const values = preview.values
    .filter(({ value }) => value.toLowerCase().includes(filter.trim().toLowerCase()))
    .sort((a, b) => placeOf(a) - placeOf(b));
  const counts = [
    `${formatNumber(accused)} accused`,
    ...(discounted > 0 ? [`${formatNumber(discounted)} that would not count`] : []),
    ...(context > 0 ? [`${formatNumber(context)} named as context`] : []),
  ];

  return (
    <section
      aria-label={`Preview of ${upload.file.name}`}
      className="flex min-w-0 basis-full flex-col gap-1 rounded-lg bg-surface-sunken px-3 py-2"
    >
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <p className="flex-1 basis-64">
          <span className="font-medium">{counts.join(', ')}.</span>{' '}
          <span className={seen > 0 ? 'font-medium' : 'text-muted'}>{summary}</span>
        </p>
        {shown > 0 && preview.values.length > FIRST_VALUES && (
          <Input
            aria-label="Find a value"
            placeholder="Find a value"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
            className="max-w-44"
          />
        )}
      </div>
      {shown > 0 && (
        <ul className="divide-y">
          {values.slice(0, shown).map((value) => (
            <ValueRow
              key={`${value.article.guid} ${value.type} ${value.value}`}
              upload={upload}
              value={value}
            />
          ))}
        </ul>
      )}
      {filter && values.length === 0 && <p className="py-1.5 text-muted">No value matches.</p>}
      {values.length > shown && (
        <Button
          size="small"
          className="mb-1 self-start"
          onClick={() => setShown(shown + MORE_VALUES)}
        >
          {shown > 0
            ? `Show ${formatNumber(Math.min(values.length - shown, MORE_VALUES))} more`
            : 'Review the values'}
        </Button>
      )}
      {partial && values.length <= shown && (
        <p className="text-muted">The rest are listed in the article, once it is imported.</p>
      )}
    </section>
  );
}
