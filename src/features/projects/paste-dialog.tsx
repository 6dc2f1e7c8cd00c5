import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useController, useWatch } from 'react-hook-form';
import { toast } from 'sonner';
import { z } from 'zod';
import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import { ARTIFACT_LABELS, ARTIFACT_TYPES } from '#contract/terms/artifacts.ts';
import { findTlp } from '#contract/terms/intel.ts';
import { api, ApiError } from '#src/api/client.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Checkbox } from '#src/ui/controls/inputs.tsx';
import { SelectField, TextareaField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { countOf, formatNumber, shorten } from '#src/ui/text/format.ts';
import { usePaused } from '#src/ui/use-paused.ts';
import { artifactDetails, ArtifactFields, NO_DETAILS } from './artifact-fields.tsx';
import { whyNotFill } from './permissions.ts';
import type { ProjectDialogProps } from './project-dialogs.tsx';
import { type Pasted, readPastedLines, readPastedReport } from './read-pasted.ts';
import { useAddArtifacts } from './use-add-artifacts.ts';

const schema = artifactDetails.extend({
  text: z.string().trim().min(1),
  type: z.string(),
  /** The values that were held back, and that the user has ticked all the same. */
  released: z.array(z.string()),
});
type Values = z.input<typeof schema>;

const NO_VALUE = 'No value was found. For keywords and other free text, choose a type.';
const ALL_HELD_BACK = 'Every value was held back. Tick those that you want to add.';
const NOTHING_PASTED: Pasted = { items: [], heldBack: [], skipped: [] };
const TYPES = [
  { value: '', label: 'Detect in the text' },
  ...ARTIFACT_TYPES.map((value) => ({ value, label: ARTIFACT_LABELS[value] })),
];

function summarise({ items, heldBack, skipped }: Pasted): string {
  if (items.length + heldBack.length + skipped.length === 0) {
    return 'A list or a whole report, defanged or not.';
  }
  const counts = new Map<string, number>();
  for (const { type } of items) {
    counts.set(ARTIFACT_LABELS[type], (counts.get(ARTIFACT_LABELS[type]) ?? 0) + 1);
  }
  const kinds = [...counts].map(([label, count]) => `${label} ${formatNumber(count)}`).join(', ');
  const found = `Found ${countOf(items.length, 'value')}${kinds && ` (${kinds})`}.`;
  if (!skipped[0]) return found;
  return `${found} Nothing on ${countOf(skipped.length, 'line')}, such as “${shorten(skipped[0], 40)}”.`;
}

async function readPasted(text: string, type: string, signal?: AbortSignal): Promise<Pasted> {
  if (type) return readPastedLines(text, type);
  const { results } = await api('POST /api/v1/articles/extract', { text }, signal);
  return readPastedReport(text, results);
}

function HeldBack({ values }: { values: Pasted['heldBack'] }): ReactNode {
  const { value: released, onChange } = useController<Values, 'released'>({
    name: 'released',
  }).field;
  const toggle = (query: string): void =>
    onChange(
      released.includes(query) ? released.filter((each) => each !== query) : [...released, query],
    );
  return (
    <fieldset className="min-w-0">
      <legend className="font-medium">Held back: {countOf(values.length, 'value')}</legend>
      <p className="mb-1 text-xs text-muted">Tick any that belong in the project.</p>
      <ul className="max-h-36 overflow-y-auto rounded-md border px-3 py-1">
        {values.map(({ query, doubt }) => (
          <li
            key={query}
            className="flex flex-wrap items-center justify-between gap-x-3 wrap-anywhere"
          >
            <Checkbox
              label={shorten(query, 60)}
              title={query}
              checked={released.includes(query)}
              onChange={() => toggle(query)}
            />
            <span className="text-xs text-muted">{doubt}</span>
          </li>
        ))}
      </ul>
    </fieldset>
  );
}

function PasteFields(): ReactNode {
  const [typed, type] = useWatch<Values, ['text', 'type']>({ name: ['text', 'type'] });
  const text = usePaused(typed);
  const { data: pasted = NOTHING_PASTED, error } = useQuery({
    queryKey: ['pasted', text, type],
    queryFn: ({ signal }) => (text.trim() ? readPasted(text, type, signal) : NOTHING_PASTED),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <>
      <TextareaField
        name="text"
        label="Values"
        rows={7}
        spellCheck={false}
        className="font-mono"
        hint={error?.message ?? summarise(pasted)}
      />
      {pasted.heldBack.length > 0 && <HeldBack values={pasted.heldBack} />}
      <SelectField
        name="type"
        label="Type"
        options={TYPES}
        hint={type && 'Each line is one artifact.'}
      />
      <ArtifactFields items={type === 'hash_sha1' ? [] : pasted.items} />
    </>
  );
}

function PasteDialog({ project, onClose }: ProjectDialogProps): ReactNode {
  const add = useAddArtifacts();

  async function submit({ text, type, released, ...details }: Values): Promise<void> {
    const { items, heldBack } = await readPasted(text, type);
    const ticked = heldBack.filter(({ query }) => released.includes(query));
    if (items.length + ticked.length === 0) {
      const problem = heldBack.length > 0 ? ALL_HELD_BACK : NO_VALUE;
      throw new ApiError('invalid_input', problem, { fields: { text: problem } });
    }
    const tlp = findTlp(text) ?? undefined;
    toast.success(await add([...items, ...ticked], { ...details, tlp, project: project.guid }));
  }

  return (
    <FormDialog
      wide
      title="Add artifacts"
      draft={`add artifacts ${project.guid}`}
      schema={schema}
      defaults={{ ...NO_DETAILS, text: '', type: '', released: [] }}
      submit="Add artifacts"
      onSubmit={submit}
      onClose={onClose}
    >
      <PasteFields />
    </FormDialog>
  );
}

export function AddArtifactsButton(props: {
  project: ProjectSummary;
  variant?: 'primary';
}): ReactNode {
  const { project, variant } = props;
  const show = useDialog();
  return (
    <Button
      variant={variant}
      icon={Plus}
      disabledReason={whyNotFill(project)}
      onClick={() => show((close) => <PasteDialog project={project} onClose={close} />)}
    >
      {variant ? 'Add artifacts' : 'Paste values'}
    </Button>
  );
}
