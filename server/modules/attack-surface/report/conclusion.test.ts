import { expect, test } from 'vitest';
import { catalogue } from '#server/modules/attack-surface/insights/catalogue.ts';
import { conclude } from './conclusion.ts';

test.each([
  [0, 0, 'The checks found nothing left to fix.'],
  [0, 4, 'The scans are over 30 days old'],
  [0.5, 0, 'Too little was checked for an all-clear.'],
])('with no data for %s of the checks, and %s stale assets: %s', (share, stale, verdict) => {
  const insights = catalogue.slice(0, catalogue.length * share).map(({ name }) => name);
  const conclusion = conclude({
    reached: 0,
    openHigh: 0,
    open: 0,
    openAtStart: 0,
    made: 0,
    isCurrent: true,
    trend: [{ day: '2024-11-01', high: 0, medium: 0, low: 0 }],
    coverage: { checked: 4, stale, total: 4 },
    notChecked: { assets: [], insights },
  });
  expect(conclusion).toContain(verdict);
});
