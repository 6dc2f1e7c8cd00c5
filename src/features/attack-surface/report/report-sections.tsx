import type { ReactNode } from 'react';
import type { BoardReport } from '#contract/routes/attack-surface/report.ts';
import { describeCoverage } from '#contract/terms/coverage.ts';
import { describeFix, STALE_AFTER_DAYS } from '#contract/terms/findings.ts';
import { dayInWords } from '#contract/terms/reach.ts';
import { Section } from '#src/ui/layout/panel.tsx';
import { countOf, formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';

type Props = { report: BoardReport };
type OwnerRow = BoardReport['owners'][number];

export const FIX = ['fix', 'fixes'] as const;
/** What one sheet of paper has room for. */
const LISTED_OWNERS = 6;
const LISTED_TASKS = 6;
const LISTED_CHECKS = 8;

export function shareOnTime({ made, onTime }: Pick<OwnerRow, 'made' | 'onTime'>): string | null {
  if (made === 0) return null;
  // One late fix among many must not round to 100%.
  return `${Math.min(Math.round((onTime * 100) / made), onTime < made ? 99 : 100)}%`;
}

export function medianTime({ medianDays }: Pick<OwnerRow, 'medianDays'>): string | null {
  if (medianDays === null) return null;
  return medianDays < 1 ? 'Under a day' : countOf(Math.round(medianDays), 'day');
}

function someOf(names: string[], total: number): string {
  const more = total > names.length ? ` and ${formatNumber(total - names.length)} more` : '';
  return names.join(', ') + more;
}

function sumOf<Row>(rows: Row[], count: (row: Row) => number): number {
  return rows.reduce((sum, row) => sum + count(row), 0);
}

/** The owners that do not fit become one row, so that the columns still add up. */
function ownerRows(owners: OwnerRow[]): OwnerRow[] {
  if (owners.length <= LISTED_OWNERS) return owners;
  const rest = owners.slice(LISTED_OWNERS - 1);
  const total = (field: 'made' | 'onTime' | 'open' | 'overdue') => sumOf(rest, (row) => row[field]);
  const others = {
    owner: `${rest.length} others`,
    made: total('made'),
    onTime: total('onTime'),
    medianDays: null,
    open: total('open'),
    overdue: total('overdue'),
  };
  return [...owners.slice(0, LISTED_OWNERS - 1), others];
}

const OWNER_COLUMNS: [header: string, cell: (row: OwnerRow) => string | null][] = [
  ['Made', ({ made }) => formatNumber(made)],
  ['On time', shareOnTime],
  ['Median', medianTime],
  ['Open', ({ open }) => formatNumber(open)],
  ['Overdue', ({ overdue }) => formatNumber(overdue)],
];

export function ByOwner({ report: { owners } }: Props): ReactNode {
  return (
    <Section title="Results by owner">
      {owners.length === 0 && <p className="text-muted">No fix was open or made.</p>}
      {owners.length > 0 && (
        <table aria-label="Results by owner" className="report-table">
          <thead>
            <tr>
              <th scope="col">Owner</th>
              {OWNER_COLUMNS.map(([header]) => (
                <th key={header} scope="col">
                  {header}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {ownerRows(owners).map((row) => (
              <tr key={row.owner ?? ''}>
                <th scope="row">{row.owner ?? 'No owner'}</th>
                {OWNER_COLUMNS.map(([header, cell]) => (
                  <td key={header}>{cell(row) ?? '–'}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Section>
  );
}

export function WhatWasFixed({ report: { fixed, made, setAside } }: Props): ReactNode {
  const listed = fixed.slice(0, LISTED_TASKS);
  const unlisted = made - sumOf(listed, ({ count }) => count);
  const notes = [
    made === 0 && 'No fix was made.',
    unlisted > 0 && `And ${formatNumber(unlisted)} more.`,
    setAside > 0 && `Dismissed, or accepted as a risk: ${countOf(setAside, FIX)}.`,
  ].filter(Boolean);
  return (
    <Section title="What was fixed">
      <ul className="flex flex-col gap-1 empty:hidden">
        {listed.map(({ fix, assets, count }) => (
          <li key={fix} className="wrap-anywhere print:line-clamp-2">
            <span className="font-medium">{revealHidden(fix)}</span>{' '}
            <span className="text-muted">on {someOf(assets, count)}</span>
          </li>
        ))}
      </ul>
      {notes.length > 0 && <p className="text-muted">{notes.join(' ')}</p>}
    </Section>
  );
}

export function NextSteps({ report }: Props): ReactNode {
  const end = Date.parse(report.end);
  const day = (time: string): string => dayInWords(Date.parse(time), end);
  return (
    <Section title="What to do next">
      {report.next.length === 0 && (
        <p className="text-muted">No fix was left open. {describeCoverage(report.coverage)}.</p>
      )}
      <ol className="divide-y border-y empty:hidden">
        {report.next.map((fix, index) => (
          <li key={index} className="flex flex-wrap items-baseline gap-x-3 py-1.5 print:py-1">
            <span className="w-2 text-muted tabular-nums">{index + 1}</span>
            <span className="w-20">
              <SeverityBadge severity={fix.priority} />
            </span>
            <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
              <p className="print:line-clamp-2">
                <span className="font-medium">{revealHidden(describeFix(fix))}</span> on{' '}
                {fix.asset.name}
              </p>
            </div>
            <p className="max-w-md text-muted wrap-anywhere">
              {fix.owner ?? 'No owner'} ·{' '}
              <span className={Date.parse(fix.dueAt) < end ? 'text-danger' : undefined}>
                {Date.parse(fix.dueAt) < end ? 'was due' : 'due'} {day(fix.dueAt)}
              </span>
              {fix.fixedAt && ` · made ${day(fix.fixedAt)}`}
            </p>
            {fix.reach && (
              <p className="basis-full text-danger wrap-anywhere sm:pl-28">
                {revealHidden(fix.reach.summary)}
              </p>
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}

export function NotChecked({ report, software }: Props & { software: number }): ReactNode {
  const { coverage, notChecked } = report;
  const missed = coverage.total - coverage.checked;
  const names = notChecked.assets.length > 0 ? someOf(notChecked.assets, missed) : null;
  const checks = notChecked.insights;
  return (
    <Section title="What was not checked">
      <ul className="flex list-disc flex-col gap-1 pl-4 wrap-anywhere">
        <li>
          {describeCoverage(coverage)}.{' '}
          {missed > 0 && `No scan had reached ${names ?? 'the others'}.`}{' '}
          {coverage.stale > 0 &&
            `The last scan of ${countOf(coverage.stale, 'asset')} was over ${STALE_AFTER_DAYS} days old.`}
        </li>
        {checks.length > 0 && (
          <li>No data for: {someOf(checks.slice(0, LISTED_CHECKS), checks.length)}.</li>
        )}
        {software > 0 && (
          <li>
            Some software could not be compared with known flaws: its name or version is unknown.
          </li>
        )}
      </ul>
    </Section>
  );
}
