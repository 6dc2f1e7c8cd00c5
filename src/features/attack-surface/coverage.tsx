import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { describeCoverage } from '#contract/terms/coverage.ts';
import { countOf } from '#src/ui/text/format.ts';
import { DataAge } from './badges.tsx';
import { type Summary, surfacePage } from './surface.ts';

/** What the numbers beside it rest on. */
export function Coverage({ summary }: { summary: Summary }): ReactNode {
  const { id, coverage, checks, unknownVersions, unknownProducts } = summary;
  return (
    <p className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted">
      <Link className="link" to={surfacePage(id, '/assets')}>
        {describeCoverage(coverage)}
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
      {unknownProducts > 0 && (
        <Link className="link" to={surfacePage(id, '/components', { tab: 'unchecked' })}>
          {countOf(unknownProducts, 'component')} not checked
        </Link>
      )}
    </p>
  );
}
