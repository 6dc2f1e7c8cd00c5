import { Plus } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { useWatch } from 'react-hook-form';
import { toast } from 'sonner';
import { z } from 'zod';
import type { ProjectSummary } from '#contract/routes/casework/projects.ts';
import { ARTIFACT_LABELS, ARTIFACT_TYPES } from '#contract/terms/artifacts.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { SelectField, TextareaField } from '#src/ui/form/fields.tsx';
import { FormDialog } from '#src/ui/form/form.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { countOf, formatNumber, shorten } from '#src/ui/text/format.ts';
import { artifactDetails, ArtifactFields, NO_DETAILS } from './artifact-fields.tsx';
import { whyNotFill } from './permissions.ts';
import type { ProjectDialogProps } from './project-dialogs.tsx';
import { type Pasted, readPasted } from './read-pasted.ts';
import { useAddArtifacts } from './use-add-artifacts.ts';

const schema = artifactDetails
  .extend({ text: z.string(), type: z.string() })
  .refine(({ text, type }) => readPasted(text, type).items.length > 0, {
    path: ['text'],
    error: 'No value was found. For keywords and other free text, choose a type.',
  });
type Values = z.input<typeof schema>;

const TYPES = [
  { value: '', label: 'Detect in the text' },
  ...ARTIFACT_TYPES.map((value) => ({ value, label: ARTIFACT_LABELS[value] })),
];

function summarise({ items, skipped }: Pasted): string {
  if (items.length + skipped.length === 0) return 'A list or a whole report, defanged or not.';
  const counts = new Map<string, number>();
  for (const { type } of items) {
    counts.set(ARTIFACT_LABELS[type], (counts.get(ARTIFACT_LABELS[type]) ?? 0) + 1);
  }
  const kinds = [...counts].map(([label, count]) => `${label} ${formatNumber(count)}`).join(', ');
  const found = `Found ${countOf(items.length, 'value')}${kinds && ` (${kinds})`}.`;
  if (!skipped[0]) return found;
  return `${found} Nothing on ${countOf(skipped.length, 'line')}, such as “${shorten(skipped[0], 40)}”.`;
}

function PasteFields(): ReactNode {
  const [typed, type] = useWatch<Values, ['text', 'type']>({ name: ['text', 'type'] });
  const text = useDeferredValue(typed);
  const pasted = useMemo(() => readPasted(text, type), [text, type]);
  return (
    <>
      <TextareaField
        name="text"
        label="Values"
        rows={7}
        spellCheck={false}
        className="font-mono"
        hint={summarise(pasted)}
      />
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

  async function submit({ text, type, ...details }: Values): Promise<void> {
    const { items } = readPasted(text, type);
    await add(items, { ...details, project: project.guid });
    toast.success(`Added ${countOf(items.length, 'artifact')}`);
  }

  return (
    <FormDialog
      wide
      title="Add artifacts"
      draft={`add artifacts ${project.guid}`}
      schema={schema}
      defaults={{ ...NO_DETAILS, text: '', type: '' }}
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
