import type { ReactNode } from 'react';
import type { MappingPreview } from '#contract/routes/data/log-reading.ts';
import { toPlainTime } from '#contract/time.ts';
import { Badge } from '#src/ui/text/badge.tsx';

/** The first events that a mapping gives, and what was assumed to read them. */
export function MappedEvents({ preview }: { preview: MappingPreview }): ReactNode {
  return (
    <section aria-label="Preview" className="flex flex-col gap-2 text-xs">
      <h3 className="text-sm font-medium">The first events, in UTC</h3>
      <ul className="divide-y rounded-md border">
        {preview.events.map(({ time, machine, way, name, address, port, url, blocked }, index) => (
          <li key={index} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-1.5">
            <span className="text-muted tabular-nums">{toPlainTime(Date.parse(time))}</span>
            <span className="font-mono">{machine}</span>
            <Badge>{way}</Badge>
            <span className="font-mono wrap-anywhere">
              {[url ?? name, address, port && `port ${port}`].filter(Boolean).join(' · ')}
            </span>
            {blocked && <Badge tone="warning">Blocked</Badge>}
          </li>
        ))}
        {preview.events.length === 0 && (
          <li className="px-3 py-1.5 text-muted">These columns give no events.</li>
        )}
      </ul>
      {preview.warnings.map((warning) => (
        <p key={warning} className="wrap-anywhere text-warning">
          {warning}
        </p>
      ))}
    </section>
  );
}
