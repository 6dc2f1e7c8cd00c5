import { withQuery } from '#contract/pages.ts';
import type { Output } from '#contract/routes.ts';
import type { InsightInfo } from '#contract/routes/attack-surface/surfaces.ts';
import { OTHER_CVES_INSIGHT, OWN_SURFACE, PRIORITIES } from '#contract/terms/findings.ts';
import { DAY_MS, toDay } from '#contract/time.ts';
import { useRead } from '#src/api/hooks.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';

export type Summary = Output<'GET /api/v1/attack-surface/summary'>;

/** Nothing is known about any asset, beyond its name. */
export function isBlank({ evidenceAt, observations }: Summary): boolean {
  return evidenceAt === null && PRIORITIES.every((priority) => observations[priority] === 0);
}

export function assetsCheckedForCves({ insights }: Summary): number {
  return insights.find(({ id }) => id === OTHER_CVES_INSIGHT)?.checkedAssets ?? 0;
}

/** Evaluation runs in the background, so what is on screen asks again now and then. */
export const REFRESH_MS = 15_000;

/** The vendor whose surface the page shows; 0 for the organization's own. */
export function useVendor(): number {
  const [params] = useUrlState();
  const text = params.get('vendor') ?? '';
  return /^\d{1,9}$/.test(text) ? Number(text) : OWN_SURFACE;
}

/** The address of a page beneath /attack-surface, for one surface. */
export function surfacePage(
  vendor: number,
  path = '',
  query: Record<string, string | number | undefined> = {},
): string {
  return withQuery(`/attack-surface${path}`, { vendor: vendor || undefined, ...query });
}

/** The UTC day so many days before today, or before another day. */
export function dayBefore(days: number, from?: string): string {
  return toDay((from ? Date.parse(from.slice(0, 10)) : Date.now()) - days * DAY_MS);
}

export function today(): string {
  return dayBefore(0);
}

export function useInsights(): InsightInfo[] {
  return useRead('GET /api/v1/attack-surface/insights', {}).data?.results ?? [];
}

export type CountedInsight = InsightInfo & Summary['insights'][number];

/** The catalogue with one surface's counts: the most observed first, the unchecked last. */
export function useCountedInsights(summary: Pick<Summary, 'insights'>): CountedInsight[] {
  return useInsights()
    .flatMap((insight) => {
      const counts = summary.insights.find(({ id }) => id === insight.id);
      return counts ? { ...insight, ...counts } : [];
    })
    .sort(
      (a, b) =>
        b.observations - a.observations ||
        Math.sign(b.checkedAssets) - Math.sign(a.checkedAssets) ||
        PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority),
    );
}
