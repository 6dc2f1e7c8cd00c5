import { Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '#src/api/hooks.ts';
import { TimeRangePicker } from '#src/entity/lookup/time-range-picker.tsx';
import { describeRange } from '#src/entity/lookup/time-range.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Loaded } from '#src/ui/layout/states.tsx';
import { type Column, drawCell } from '#src/ui/table/columns.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { ChangeStats, usePeriod, withinPeriod } from './changes-page.tsx';
import { TrendChart } from './charts.tsx';
import { Coverage } from './coverage.tsx';
import { cveColumns } from './cves/cves-page.tsx';
import { fixColumns } from './findings/fixes-page.tsx';
import { PriorityCards } from './priorities/priority-cards.tsx';
import { SurfacePage } from './surface-page.tsx';
import { type Summary, today, useCountedInsights } from './surface.ts';
import { StandingNotice } from './vendors/standing.tsx';
import { vendorColumns, worstFirst } from './vendors/vendor-columns.tsx';
import './report.css';

const LISTED = 10;

interface ReportTableProps<Row> {
  title: string;
  rows: Row[];
  total?: number;
  columns: Column<Row>[];
}

/** A table with no controls, which fits the width of a sheet of paper. */
function ReportTable<Row>({
  title,
  rows,
  total = rows.length,
  columns,
}: ReportTableProps<Row>): ReactNode {
  if (rows.length === 0) return null;
  const shown = columns.filter(({ visible }) => visible !== false);
  const description = total > rows.length && `The first ${rows.length} of ${total}`;
  return (
    <Section title={title} description={description} className="break-inside-avoid">
      <div className="overflow-x-auto rounded-lg border [--header-top:0] print:overflow-visible">
        <table aria-label={title} className="data-table">
          <thead>
            <tr>
              {shown.map(({ id, header, align }) => (
                <th key={id} scope="col" data-align={align}>
                  {header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                {shown.map((column) => (
                  <td key={column.id} data-align={column.align}>
                    {drawCell(column, row, rows)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}

function Report({ summary }: { summary: Summary }): ReactNode {
  const vendor = summary.id;
  const period = usePeriod();
  const insights = useCountedInsights(summary);
  const unchecked = insights.filter(({ checkedAssets }) => checkedAssets === 0);
  const fixes = useRead('GET /api/v1/attack-surface/fixes', { vendor, size: LISTED });
  const cves = useRead('GET /pt/v2/attack-surface/vuln-intel/third-party/:vendor/cves', {
    vendor,
    size: LISTED,
  });
  const vendors = useRead('GET /api/v1/attack-surface/vendors', {});

  return (
    <div className="report flex flex-col gap-5">
      {vendor !== 0 && <StandingNotice summary={summary} />}
      <div>
        <p className="text-base font-medium">
          {summary.name} · {describeRange(period)} · as of {today()}
        </p>
        <Coverage summary={summary} />
      </div>
      <PriorityCards summary={summary} />
      <ChangeStats summary={summary} period={period} />
      <TrendChart summary={withinPeriod(summary, period)} />
      <Loaded query={fixes}>
        {({ results, total }) => (
          <ReportTable
            title="Most urgent fixes"
            rows={results}
            total={total}
            columns={fixColumns(vendor)}
          />
        )}
      </Loaded>
      <Loaded query={cves}>
        {(page) => (
          <ReportTable
            title="CVEs by score"
            rows={page.cves}
            total={page.totalCount}
            columns={cveColumns(vendor)}
          />
        )}
      </Loaded>
      {vendor === 0 && (
        <Loaded query={vendors}>
          {({ results }) => (
            <ReportTable
              title="Vendors"
              rows={worstFirst(results)}
              columns={vendorColumns(insights)}
            />
          )}
        </Loaded>
      )}
      {unchecked.length > 0 && (
        <Section
          title="Not checked"
          description={`${countOf(unchecked.length, 'insight')} had no data, so this report says nothing about them.`}
          className="break-inside-avoid"
        >
          <p>{unchecked.map(({ name }) => name).join(' · ')}</p>
        </Section>
      )}
    </div>
  );
}

export function ReportPage(): ReactNode {
  const actions = (
    <>
      <TimeRangePicker unset="Last 30 days" />
      <Button variant="primary" icon={Printer} onClick={() => print()}>
        Print
      </Button>
    </>
  );
  return (
    <SurfacePage detail title="Attack surface report" actions={actions}>
      {(summary) => <Report summary={summary} />}
    </SurfacePage>
  );
}
