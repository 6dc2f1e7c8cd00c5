import type { ReactNode } from 'react';
import type { FormatRecord } from '#contract/routes/data/data.ts';
import { SOURCE_KINDS } from '#contract/terms/sources.ts';
import { ListTable } from '#src/entity/tables.tsx';
import { Code } from '#src/ui/controls/copy.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { capitalize } from '#src/ui/text/format.ts';
import { useFormats } from './formats.ts';

/** Every second part stood between backticks. */
function drawPart(text: string, index: number): ReactNode {
  if (index % 2 === 0) return text;
  return (
    <code key={index} className="rounded bg-surface-hover px-1 font-mono text-xs">
      {text}
    </code>
  );
}

const columns: Column<FormatRecord>[] = [
  {
    id: 'label',
    header: 'Format',
    value: (row) => row.label,
    cell: (row) => <span className="font-medium">{row.label}</span>,
    sort: 'asc',
  },
  { id: 'kind', header: 'Kind', value: (row) => capitalize(row.kind), sort: 'asc' },
  { id: 'source', header: 'Default source', value: (row) => row.source, sort: 'asc' },
  {
    id: 'howTo',
    header: 'How to get such a file',
    value: (row) => row.howTo,
    cell: (row) => row.howTo.split('`').map(drawPart),
    wrap: true,
  },
];

const kinds = SOURCE_KINDS.map(capitalize).map((label) => ({ value: label, label }));

export function FormatsSection(): ReactNode {
  const formats = useFormats();
  return (
    <>
      <ListTable
        noun="format"
        rows={formats.data?.results}
        query={formats}
        columns={columns}
        rowId={(row) => row.name}
        sort={{ by: 'label', order: 'asc' }}
        filters={[{ name: 'kind', label: 'Kind', options: kinds }]}
      />
      <Section
        title="Send a file from a sensor"
        description="Any of these formats can be posted with an API key."
      >
        <Code label="command">
          {`curl -u "$EMAIL:$API_KEY" --data-binary @dns.log "${location.origin}/api/v1/imports?file=dns.log&wait=true"`}
        </Code>
      </Section>
    </>
  );
}
