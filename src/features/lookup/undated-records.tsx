import { type ReactNode, useState } from 'react';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { type RecordGroup, useActivity } from './queries.ts';

const SHOWN_AT_FIRST = 10;

/** Records that have no place in a table or chart by time. */
export function UndatedRecords({ query, group }: { query: string; group: RecordGroup }): ReactNode {
  const records = useActivity(query, group).data?.undated;
  const [showsAll, setShowsAll] = useState(false);
  if (!records) return null;

  const shown = showsAll ? records : records.slice(0, SHOWN_AT_FIRST);
  const sources = [...new Set(records.flatMap(({ source }) => source))].join(', ');
  return (
    <Notice
      action={
        shown.length < records.length && <Button onClick={() => setShowsAll(true)}>Show all</Button>
      }
    >
      <p>
        {countOf(records.length, 'record')} from {sources} with no known date. Each joins the table
        when its source reports it again.
      </p>
      <ul className="mt-2 flex flex-wrap gap-x-6 gap-y-1">
        {shown.map(({ value, recordType, resolve, source }) => (
          <li key={[value, recordType, resolve, source].join()} className="flex min-w-0 gap-2">
            <span className="text-muted">{recordType}</span>
            <ValueLink value={resolve} />
          </li>
        ))}
      </ul>
    </Notice>
  );
}
