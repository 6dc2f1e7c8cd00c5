import type { ReactNode } from 'react';
import { formatNumber } from '#src/ui/text/format.ts';
import { type PlotProps, seriesColor } from './series.ts';

/** A labelled bar for each row. Plain HTML, so that long labels fit and the keyboard can choose. */
export function Ranking<Row>(props: PlotProps<Row>): ReactNode {
  const { rows, category, series, outOf = 1, onSelect } = props;
  const totalOf = (row: Row): number =>
    series.reduce((sum, each) => sum + (each.value(row) ?? 0), 0);
  const highest = Math.max(outOf, ...rows.map(totalOf));

  function draw(row: Row): ReactNode {
    const isKnown = series.some((each) => each.value(row) !== null);
    return (
      <>
        <span className="flex justify-between gap-3">
          <span className="truncate" title={category.value(row)}>
            {category.value(row)}
          </span>{' '}
          <span className="font-medium tabular-nums">
            {isKnown ? formatNumber(totalOf(row)) : '–'}
          </span>
        </span>
        <span className="mt-0.5 flex h-1.5 gap-px overflow-hidden rounded-full bg-surface-hover">
          {series.map((each, index) => {
            const value = each.value(row);
            if (!value) return null;
            const style = {
              width: `${(100 * value) / highest}%`,
              background: seriesColor(each, index),
            };
            return (
              <span
                key={each.label}
                title={`${each.label}: ${formatNumber(value)}`}
                className="min-w-1"
                style={style}
              />
            );
          })}
        </span>
      </>
    );
  }

  return (
    <ul className="-mx-2 -mt-1">
      {rows.map((row, index) => (
        <li key={index}>
          {onSelect ? (
            <button
              type="button"
              onClick={() => onSelect(row)}
              className="block w-full rounded-md px-2 pt-1 pb-1.5 text-left hover:bg-surface-sunken"
            >
              {draw(row)}
            </button>
          ) : (
            <div className="px-2 pt-1 pb-1.5">{draw(row)}</div>
          )}
        </li>
      ))}
    </ul>
  );
}
