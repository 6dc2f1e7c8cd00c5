import { clsx } from 'clsx';
import { Minus, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WhoisRecord } from '#contract/routes/lookup/whois.ts';
import { Checkbox, Select } from '#src/ui/controls/inputs.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { countOf, revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { describeRoles } from './contacts.ts';
import { compareRecords, type Difference } from './differences.ts';
import type { Version } from './versions.ts';
import { WhoisValue } from './whois-value.tsx';

const CELL = 'px-3 py-1.5 text-left align-top font-normal';
const SIDES = {
  before: { Icon: Minus, word: 'Removed', color: 'text-danger' },
  after: { Icon: Plus, word: 'Added', color: 'text-success' },
} as const;

function drawValue({ kind }: Difference, value: string, of: string): ReactNode {
  if (kind === 'time') return <Time value={value} precision="second" />;
  return kind ? <WhoisValue field={kind} value={value} of={of} /> : revealHidden(value);
}

interface SideCellProps {
  row: Difference;
  side: keyof typeof SIDES;
  of: string;
}

function SideCell({ row, side, of }: SideCellProps): ReactNode {
  const { Icon, word, color } = SIDES[side];
  return (
    <td className={clsx(CELL, 'border-l wrap-anywhere')}>
      {row[side].length === 0 && <span className="pl-5 leading-6 text-muted">Not given</span>}
      {row[side].map((value) => (
        <div key={value} className="grid min-h-6 grid-cols-[1.25rem_minmax(0,1fr)] items-center">
          {row.changed.includes(value) && (
            <Icon aria-hidden={false} aria-label={word} className={clsx('size-3.5', color)} />
          )}
          <span className="col-start-2">{drawValue(row, value, of)}</span>
        </div>
      ))}
    </td>
  );
}

function describeVersion({ firstSeen, lastSeen, source }: WhoisRecord): string {
  const days = new Set([firstSeen.slice(0, 10), lastSeen.slice(0, 10)]);
  return `${[...days].join(' to ')} · ${source.join(', ')}`;
}

/** Two versions side by side: the newest two, unless others are chosen. */
export function History({ versions }: { versions: Version[] }): ReactNode {
  const [params, change] = useUrlState();
  const chosenAs = (side: string): Version | undefined =>
    versions.find(({ number }) => String(number) === params.get(side));
  const before = chosenAs('before') ?? versions[1];
  const after = chosenAs('after') ?? versions[0];
  if (!before || !after) return null;

  const showsAll = params.has('unchanged');
  const rows = compareRecords(before, after).filter(
    ({ changed }) => changed.length > 0 || showsAll,
  );
  const options = versions.map((version) => ({
    value: String(version.number),
    label: `Version ${version.number}: ${describeVersion(version)}`,
  }));
  const toggle = (
    <Checkbox
      label="Show unchanged fields"
      checked={showsAll}
      onChange={() => change({ unchanged: showsAll ? undefined : 'shown' }, { replace: true })}
    />
  );

  return (
    <Section title="History" description={countOf(versions.length, 'version')} actions={toggle}>
      <div className="relative overflow-x-auto rounded-lg border">
        <table aria-label="Differences" className="w-full min-w-160 table-fixed">
          <thead className="bg-surface-sunken">
            <tr>
              <th className="w-48 lg:w-64 px-3 text-left text-xs font-medium text-muted">Field</th>
              {(['before', 'after'] as const).map((side) => (
                <th key={side} className={clsx(CELL, 'border-l')}>
                  <Select
                    aria-label={side === 'before' ? 'Earlier version' : 'Later version'}
                    options={options}
                    value={{ before, after }[side].number}
                    onChange={({ target }) => change({ [side]: target.value }, { replace: true })}
                  />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.label + row.roles.join()} className="border-t">
                <th scope="row" className={clsx(CELL, 'leading-6')}>
                  {row.label} <span className="text-xs text-muted">{describeRoles(row.roles)}</span>
                </th>
                <SideCell row={row} side="before" of={after.resource} />
                <SideCell row={row} side="after" of={after.resource} />
              </tr>
            ))}
          </tbody>
        </table>
        {rows.length === 0 && <p className="border-t p-4 text-muted">These two say the same.</p>}
      </div>
    </Section>
  );
}
