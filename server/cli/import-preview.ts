import type { MappingPreview } from '#contract/routes/data/log-reading.ts';
import type { IntelligencePreview, PreviewedValue } from '#contract/routes/data/preview.ts';
import { CONTEXT_LABELS } from '#contract/terms/intel.ts';
import { formatCount } from './terminal.ts';

const SHOWN_OF_EACH = 10;

function describeValue({ value, reason, discount, seen }: PreviewedValue): string {
  const reach =
    seen && `${seen.daily ? 'in daily use' : 'seen here'}, machines: ${formatCount(seen.machines)}`;
  const remarks = [reason && CONTEXT_LABELS[reason], discount, reach].filter(Boolean);
  return remarks.length > 0 ? `${value} (${remarks.join('; ')})` : value;
}

/** What a dry run says of a report or a list. */
export function describePreview(preview: IntelligencePreview): string[] {
  const { values } = preview;
  const groups = [
    [
      'Accused',
      preview.accused,
      values.filter((each) => each.role === 'indicator' && !each.discount),
    ],
    ['Would not count', preview.discounted, values.filter((each) => each.discount)],
    ['Context', preview.context, values.filter((each) => each.role === 'context')],
  ] as const;

  const lines = groups.flatMap(([label, count, listed]) => {
    if (count === 0) return [];
    const shown = listed.slice(0, SHOWN_OF_EACH).map(describeValue);
    const rest = count > shown.length ? [`and ${formatCount(count - shown.length)} more`] : [];
    return [`${label}: ${formatCount(count)}`, ...[...shown, ...rest].map((line) => `  ${line}`)];
  });
  return [...lines, preview.summary];
}

/** The mapping as it would be given, and the first events that it yields. */
export function describeMapping({ columns, events }: MappingPreview): string[] {
  const lines = events.map(({ time, machine, way, name, address, port, url, blocked }) =>
    [time, machine, way, url ?? name, address, port, blocked && 'blocked']
      .filter(Boolean)
      .join('  '),
  );
  return [`--columns '${columns}'`, ...lines];
}
