import type { ReactNode } from 'react';
import { pages, withQuery } from '#contract/pages.ts';
import type { CveRow } from '#contract/routes/attack-surface/attack-surface.ts';
import { describeCoverage } from '#contract/terms/coverage.ts';
import { api } from '#src/api/client.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { QueryTable } from '#src/entity/tables.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Absent } from '#src/ui/layout/facts.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { type Column, numberColumn, proseColumn } from '#src/ui/table/columns.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { CountLink, ExploitedBadge, formatChance, Score } from '../badges.tsx';
import { certaintyColumn, certaintyFilter, exploitedColumn } from '../columns.tsx';
import { SurfacePage } from '../surface-page.tsx';
import { assetsCheckedForCves, REFRESH_MS, type Summary, surfacePage } from '../surface.ts';

const EXPLOITED_FILTER = {
  name: 'knownExploited',
  label: 'KEV',
  options: [
    { value: 'true', label: 'Known exploited' },
    { value: 'false', label: 'Not in KEV' },
  ],
};

export const priorityScoreColumn: Column<{ priorityScore: number }> = {
  id: 'priorityScore',
  header: 'Score',
  sort: 'desc',
  value: ({ priorityScore }) => priorityScore,
  cell: ({ priorityScore }) => <Score score={priorityScore} />,
};

export function cveColumns(vendor: number, certainty?: string): Column<CveRow>[] {
  return [
    {
      id: 'cveId',
      header: 'CVE',
      sort: 'desc',
      value: ({ cveId }) => cveId,
      cell: ({ cveId, knownExploited }) => (
        <span className="flex items-center gap-1">
          <ValueLink
            value={cveId}
            to={withQuery(pages.cve(cveId), { vendor: vendor || undefined })}
          />
          {knownExploited && <ExploitedBadge />}
        </span>
      ),
    },
    priorityScoreColumn,
    numberColumn('cvss', 'CVSS', ({ cvss }) => cvss, {
      cell: ({ cvss }) => cvss?.toFixed(1) ?? <Absent />,
    }),
    numberColumn('epss', 'EPSS', ({ epss }) => epss, {
      cell: ({ epss }) => (epss === null ? <Absent /> : formatChance(epss)),
    }),
    exploitedColumn,
    certaintyColumn,
    numberColumn('observationCount', 'Assets', (row) => row.observationCount, {
      cell: ({ cveId, observationCount }) => (
        <CountLink
          count={observationCount}
          to={surfacePage(vendor, '/findings', { cve: cveId, certainty })}
        />
      ),
    }),
  ];
}

const descriptionColumn = proseColumn<CveRow>(
  'description',
  'Description',
  ({ description }) => description || 'No record of this CVE is stored',
  { value: ({ description }) => description },
);

/** Why a list of CVEs or of vulnerable software is empty. */
export function NoCves({ summary }: { summary: Summary }): ReactNode {
  if (assetsCheckedForCves(summary) === 0) {
    return (
      <State kind="not-checked" title="Not checked" action={<ImportButton />}>
        Matching needs CVE records, and a scan that shows software versions.
      </State>
    );
  }
  return (
    <State kind="nothing-found" title="No stored CVE is open">
      {describeCoverage(summary.coverage)}.
      {summary.unknownProducts > 0 &&
        ` No stored CVE record names ${countOf(summary.unknownProducts, 'component')}.`}
    </State>
  );
}

export function CvesPage(): ReactNode {
  const [params] = useUrlState();
  return (
    <SurfacePage title="CVEs">
      {(summary) => (
        <QueryTable
          queryKey={['cves', summary.id]}
          load={async ({ filters, sort, ...paging }, signal) => {
            const input = { vendor: summary.id, ...paging, ...filters, sort: sort as 'cvss' };
            const reply = await api(
              'GET /pt/v2/attack-surface/vuln-intel/third-party/:vendor/cves',
              input,
              signal,
            );
            return { rows: reply.cves, total: reply.totalCount };
          }}
          poll={REFRESH_MS}
          noun="CVE"
          columns={[
            ...cveColumns(summary.id, params.get('certainty') ?? undefined),
            descriptionColumn,
          ]}
          rowId={({ cveId }) => cveId}
          sort={{ by: 'priorityScore', order: 'desc' }}
          filters={[EXPLOITED_FILTER, certaintyFilter]}
          empty={<NoCves summary={summary} />}
        />
      )}
    </SurfacePage>
  );
}
