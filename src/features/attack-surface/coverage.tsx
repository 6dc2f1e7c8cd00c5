import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { countOf } from '#src/ui/text/format.ts';
import { DataAge } from './badges.tsx';
import { type Summary, surfacePage } from './surface.ts';

/** What the numbers beside it rest on. */
export function Coverage({ summary }: { summary: Summary }): ReactNode {
  const { id, assets, checks, unknownVersions } = summary;
  return (
    <p className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted">
      <Link className="link" to={surfacePage(id, '/assets')}>
        {countOf(assets, ['approved name or address', 'approved names and addresses'])}
      </Link>
      <span>
        {checks.withData} of {checks.total} checks had data
      </span>
      <DataAge {...summary} />
      {unknownVersions > 0 && (
        <Link className="link" to={surfacePage(id, '/components', { tab: 'verify' })}>
          {countOf(unknownVersions, 'version')} to verify
        </Link>
      )}
    </p>
  );
}
