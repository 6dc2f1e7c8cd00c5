import type { ReactNode } from 'react';
import type { Input } from '#contract/routes.ts';
import { useRead } from '#src/api/hooks.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import { type RowOf, RouteTable } from '#src/entity/tables.tsx';
import type { Target } from '#src/entity/value/target.ts';
import { ValueButtons } from '#src/entity/value/value-buttons.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { HomeButton, State } from '#src/ui/layout/states.tsx';
import { Tabs } from '#src/ui/layout/tabs.tsx';
import type { Column } from '#src/ui/table/columns.tsx';
import { capitalize, revealHidden } from '#src/ui/text/format.ts';
import { holderColumn, holderOf, provenanceColumns } from './columns.tsx';
import { NothingStored } from './nothing-stored.tsx';

type Search = `GET /pt/v2/${'trackers' | 'components' | 'cookies/name' | 'cookies/domain'}/:value`;
type Row = RowOf<`${Search}/hosts`>;

interface PivotFrameProps<Name extends Search> {
  /** What the value is, such as "Tracker". */
  noun: string;
  target: Target;
  title?: string;
  description: ReactNode;
  route: Name;
  input: Input<`${Name}/hosts`>;
  columns: Column<RowOf<`${Name}/hosts`>>[];
  rowId: (row: RowOf<`${Name}/hosts`>) => string;
}

/** The page of a value that has no type of its own: the hosts and the addresses that have it. */
export function PivotFrame<Name extends Search>(props: PivotFrameProps<Name>): ReactNode {
  // The four searches differ only in their rows, which the props have already matched up.
  const {
    noun,
    target,
    description,
    route,
    input,
    columns,
    rowId,
    title = target.text,
  } = props as unknown as PivotFrameProps<Search>;
  const [range] = useTimeRange();
  const counting = { ...input, ...range, size: 1 };
  const options = { enabled: target.text !== '', keepPrevious: true };
  const counts = {
    hosts: useRead(`${route}/hosts`, counting, options).data?.totalRecords,
    addresses: useRead(`${route}/addresses`, counting, options).data?.totalRecords,
  };
  const crumbs = [{ label: 'Lookup' }, { label: noun }];
  if (target.text === '') {
    return (
      <Page title={noun} crumbs={crumbs}>
        <State kind="missing" title="This link names no value" action={<HomeButton />} />
      </Page>
    );
  }

  const tabs = (['hosts', 'addresses'] as const).map((holders) => ({
    id: holders,
    label: `On ${holders}`,
    count: counts[holders],
    content: (
      <RouteTable
        route={`${route}/${holders}`}
        input={input}
        name={holders}
        timeRange
        noun="record"
        label={`${capitalize(holders)} with ${title}`}
        columns={[
          holderColumn<Row>(holders === 'hosts' ? 'Host' : 'Address'),
          ...columns.map((column) => ({ ...column, sort: undefined })),
          ...provenanceColumns<Row>(),
        ]}
        rowId={rowId}
        rowValue={holderOf}
        sort={{ by: 'lastSeen', order: 'desc' }}
        empty={
          <NothingStored what={`${holders} with it`}>
            Only this workspace’s data is searched. Import more scans or page captures to widen it.
          </NothingStored>
        }
      />
    ),
  }));
  // A fingerprint from a scan by address is on no host, and should not open on an empty tab.
  if (counts.hosts === 0 && counts.addresses) tabs.reverse();

  return (
    <Page
      title={title}
      heading={<span className="font-mono max-sm:text-lg">{revealHidden(title)}</span>}
      crumbs={crumbs}
      description={description}
      actions={
        <>
          <TimeRangePicker />
          <ValueButtons targets={[target]} />
        </>
      }
    >
      <Tabs label="Where it was seen" tabs={tabs} />
    </Page>
  );
}
