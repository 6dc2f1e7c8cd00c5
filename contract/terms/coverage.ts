import type { Priority } from './findings.ts';

/** How many of a surface's assets a scan has checked. */
export interface Coverage {
  checked: number;
  /** Those of the checked assets whose last scan is stale. */
  stale: number;
  total: number;
}

/** Below this share of assets or of checks, finding nothing is no all-clear. */
const ENOUGH = 2 / 3;

export function isEnough({ checked, total }: Pick<Coverage, 'checked' | 'total'>): boolean {
  return checked > 0 && checked >= total * ENOUGH;
}

/** Such as "1 of 42 assets checked (2%)". It rounds down, so only all of them are 100%. */
export function describeCoverage({ checked, total }: Coverage): string {
  if (total === 0) return 'No assets to check';
  const [some, all] = [checked, total].map((count) => count.toLocaleString('en-US'));
  const percent = Math.floor((checked * 100) / total);
  const share = percent === 0 && checked > 0 ? '<1' : percent;
  return `${some} of ${all} ${total === 1 ? 'asset' : 'assets'} checked (${share}%)`;
}

/** Worst first. Not knowing ranks above anything but a known high priority. */
export const STANDINGS = [
  'exposed',
  'too-little-data',
  'data-too-old',
  'needs-attention',
  'nothing-urgent',
] as const;
export type Standing = (typeof STANDINGS)[number];

export function standingOf(surface: {
  observations: Record<Priority, number>;
  checks: { withData: number; total: number };
  coverage: Coverage;
}): Standing {
  const { observations, checks, coverage } = surface;
  if (observations.high > 0) return 'exposed';
  if (!isEnough(coverage) || checks.withData < checks.total * ENOUGH) return 'too-little-data';
  if (!isEnough({ ...coverage, checked: coverage.checked - coverage.stale })) return 'data-too-old';
  return observations.medium > 0 ? 'needs-attention' : 'nothing-urgent';
}
