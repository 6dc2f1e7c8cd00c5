import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { EXPORT_FORMATS, EXPORT_LABELS, type ExportFormat } from '#contract/terms/exports.ts';
import { type Tlp, TLP_LEVELS } from '#contract/terms/intel.ts';
import { download } from '#src/entity/download.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Select } from '#src/ui/controls/inputs.tsx';
import { Dialog } from '#src/ui/overlays/dialog.tsx';
import { countOf } from '#src/ui/text/format.ts';
import type { ProjectDialogProps } from './project-dialogs.tsx';

const PURPOSES: Record<ExportFormat, string> = {
  csv: 'For a spreadsheet, with tags and how each was found',
  json: 'The same, for a script',
  blocklist: 'Names, addresses and URLs, except non-malicious ones',
  stix: 'A report with an indicator for each artifact',
  misp: 'Unpublished, for your organization only',
};

const MARKINGS = [
  { value: '', label: 'Only the artifacts’ own markings' },
  ...TLP_LEVELS.map((level) => ({ value: level, label: `TLP:${level.toUpperCase()}` })),
];

export function ExportDialog({ project, onClose }: ProjectDialogProps): ReactNode {
  const [tlp, setTlp] = useState<Tlp>();
  const save = (format: ExportFormat): void =>
    download('GET /api/v1/projects/:project/export', { project: project.guid, format, tlp });
  return (
    <Dialog
      title={`Export ${project.name}`}
      description={`${countOf(project.artifacts, 'artifact')}, not defanged.`}
      onClose={onClose}
    >
      <div className="flex flex-col gap-1">
        <label htmlFor="marking" className="font-medium">
          Marking
        </label>
        <Select
          id="marking"
          options={MARKINGS}
          value={tlp ?? ''}
          onChange={({ target }) => setTlp(TLP_LEVELS.find((level) => level === target.value))}
        />
      </div>
      <ul className="divide-y border-t">
        {EXPORT_FORMATS.map((format) => (
          <li key={format} className="flex items-center justify-between gap-3 py-2 last:pb-0">
            <div>
              <p className="font-medium">{EXPORT_LABELS[format]}</p>
              <p className="text-xs text-muted">{PURPOSES[format]}</p>
            </div>
            <Button
              size="small"
              icon={Download}
              aria-label={`Download ${EXPORT_LABELS[format]}`}
              onClick={() => save(format)}
            >
              Download
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
