import { withQuery } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import type { Finding } from '#contract/routes/attack-surface/findings.ts';
import type { SurfaceSummary } from '#contract/routes/attack-surface/surfaces.ts';
import { OWN_SURFACE, type Priority } from '#contract/terms/findings.ts';
import { toPlainTime } from '#contract/time.ts';
import { catalogue } from '#server/modules/attack-surface/insights/catalogue.ts';
import type { PageRequest } from '#server/platform/http/paging.ts';

type AssetPage = Output<'GET /pt/v2/attack-surface/insight/:insight'>;
type PageLinks = Omit<AssetPage, 'assets'>;
type Query = Record<string, string | number | boolean | undefined>;

/** The addresses of one surface's routes. */
export function linksOf(
  baseUrl: string,
  vendorId: number,
): { surface: string; vulnerabilities: string } {
  const root = `${baseUrl}/pt/v2/attack-surface`;
  const vendor = vendorId === OWN_SURFACE ? '' : `/third-party/${vendorId}`;
  return { surface: root + vendor, vulnerabilities: `${root}/vuln-intel${vendor}` };
}

/** `kept` is what else has to be sent again for the next page to continue this one. */
export function pageLinks(
  url: string,
  total: number,
  paging: PageRequest<string>,
  kept: Query = {},
): PageLinks {
  const { page, size, filter } = paging;
  const totalPages = Math.ceil(total / size);
  const query = Object.entries({ page: page + 1, size, ...kept, filter });
  const texts = Object.fromEntries(query.map(([name, value]) => [name, value?.toString()]));
  return {
    totalCount: total,
    totalPages,
    nextPage: page + 1 < totalPages ? withQuery(url, texts) : null,
  };
}

/** The order, where it is not the route's own. */
export function chosenOrder(
  { sort, order }: PageRequest<string>,
  usual: `${string} ${'asc' | 'desc'}`,
): Query {
  return `${sort} ${order}` === usual ? {} : { sort, order };
}

/** Existing clients split an insight's link at `?` and fail unless these two are in it. */
export function segmentOf(insight: number): Query {
  return { groupBy: 'RISK_CATEGORY', segmentBy: `insight_${insight}` };
}

export function toSurfaceRecord(
  baseUrl: string,
  summary: SurfaceSummary,
): Output<'GET /pt/v2/attack-surface'> {
  const { id, name, observations } = summary;
  const countAt = (level: Priority) => ({
    observationCount: observations[level],
    link: `${linksOf(baseUrl, id).surface}/priority/${level}`,
  });
  return {
    id,
    name,
    priorities: { high: countAt('high'), medium: countAt('medium'), low: countAt('low') },
  };
}

export function toPriorityRecord(
  baseUrl: string,
  summary: SurfaceSummary,
  level: Priority,
): Output<'GET /pt/v2/attack-surface/priority/:level'> {
  const insights = catalogue
    .filter(({ priority }) => priority === level)
    .map(({ id, name, description, remediation }) => {
      const counts = summary.insights.find((each) => each.id === id);
      const url = `${linksOf(baseUrl, summary.id).surface}/insight/${id}`;
      return {
        name,
        description: `##### Description\n${description}\n\n##### Remediation\n${remediation}`,
        observationCount: counts?.observations ?? 0,
        link: withQuery(url, { page: 0, size: 25, ...segmentOf(id) }),
        checked: (counts?.checkedAssets ?? 0) > 0,
      };
    })
    .sort((a, b) => b.observationCount - a.observationCount);
  return {
    activeInsightCount: insights.filter(({ observationCount }) => observationCount > 0).length,
    totalInsightCount: insights.length,
    totalObservations: summary.observations[level],
    insights,
  };
}

export function toObservedAsset(
  row: Pick<Finding, 'asset' | 'certainty' | 'firstSeen' | 'lastSeen'>,
): AssetPage['assets'][number] {
  const [firstSeen = '', lastSeen = ''] = [row.firstSeen, row.lastSeen].map((time) =>
    toPlainTime(Date.parse(time)),
  );
  return { ...row.asset, certainty: row.certainty, firstSeen, lastSeen };
}
