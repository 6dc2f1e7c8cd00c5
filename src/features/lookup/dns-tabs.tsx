import type { ReactNode } from 'react';
import { RouteTable } from '#src/entity/tables.tsx';
import type { Subject } from '#src/entity/value/target.ts';
import { useTagSuggestions } from '#src/entity/value/value-tags.tsx';
import type { Option } from '#src/ui/controls/inputs.tsx';
import { answerValue, dnsColumns } from './dns-columns.tsx';
import { History } from './history.tsx';
import { NothingFound } from './nothing-found.tsx';
import { type RecordGroup, useActivity } from './queries.ts';
import { UndatedRecords } from './undated-records.tsx';

const ADDRESS_TYPES = ['A', 'AAAA'];

const toOption = (value: string): Option => ({ value, label: value });

function RecordTable({ subject, group }: { subject: Subject; group: RecordGroup }): ReactNode {
  const query = subject.text;
  const { recordTypes = {}, checked = [], undated } = useActivity(query, group).data ?? {};
  const isResolutions = group === 'resolutions';
  const types = Object.keys(recordTypes).filter(
    (type) => ADDRESS_TYPES.includes(type) === isResolutions,
  );
  const noun = isResolutions ? 'resolution' : 'DNS record';
  const missing = isResolutions ? 'resolutions' : 'other DNS records';

  return (
    <RouteTable
      route="GET /pt/v2/dns/passive"
      input={{ query, group }}
      timeRange
      noun={noun}
      label={`${isResolutions ? 'Resolutions' : 'DNS records'} of ${query}`}
      columns={dnsColumns(subject, group)}
      rowId={(row) => [row.value, row.recordType, row.resolve].join(' ')}
      rowValue={answerValue}
      sort={{ by: 'lastSeen', order: 'desc' }}
      filters={[
        { name: 'recordType', label: 'Type', multiple: true, options: types.map(toOption) },
        {
          name: 'sources',
          label: 'Source',
          multiple: true,
          options: checked.map(({ name }) => toOption(name)),
        },
        { name: 'tag', label: 'Tag', options: useTagSuggestions().map(toOption) },
      ]}
      empty={
        <NothingFound
          query={query}
          title={undated ? `No ${missing} with a date` : `No ${missing} found`}
        />
      }
    />
  );
}

export function ResolutionsTab({ subject }: { subject: Subject }): ReactNode {
  return (
    <>
      <History subject={subject} />
      <UndatedRecords query={subject.text} group="resolutions" />
      <RecordTable subject={subject} group="resolutions" />
    </>
  );
}

export function OtherRecordsTab({ subject }: { subject: Subject }): ReactNode {
  return (
    <>
      <UndatedRecords query={subject.text} group="other" />
      <RecordTable subject={subject} group="other" />
    </>
  );
}
