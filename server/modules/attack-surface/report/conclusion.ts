import type { BoardReport } from '#contract/routes/attack-surface/report.ts';
import { describeCoverage, standingOf } from '#contract/terms/coverage.ts';
import { STALE_AFTER_DAYS } from '#contract/terms/findings.ts';
import { toMonthName } from '#contract/time.ts';
import { catalogue } from '#server/modules/attack-surface/insights/catalogue.ts';

type Figures = Omit<BoardReport, 'conclusion'>;

const number = (count: number): string => count.toLocaleString('en-US');
const fixes = (count: number, kind = ''): string =>
  `${number(count)} ${kind && `${kind} `}${count === 1 ? 'fix' : 'fixes'}`;

function be(count: number, isPresent: boolean): string {
  if (isPresent) return count === 1 ? 'is' : 'are';
  return count === 1 ? 'was' : 'were';
}

function standing({ reached, openHigh, open, coverage, notChecked, isCurrent }: Figures): string {
  const needs = isCurrent ? 'Urgent action is needed' : 'Urgent action was needed';
  if (reached > 0) {
    const has = isCurrent ? 'has' : 'had';
    return `${needs}: an address listed as hostile ${has} reached a service with a known flaw.`;
  }
  if (openHigh > 0) {
    return `${needs}: ${fixes(openHigh, 'high-priority')} ${be(openHigh, isCurrent)} open.`;
  }

  const total = catalogue.length;
  const checks = { withData: total - notChecked.insights.length, total };
  const withNothingOpen = standingOf({
    observations: { high: 0, medium: 0, low: 0 },
    checks,
    coverage,
  });
  if (withNothingOpen === 'too-little-data') return 'Too little was checked for an all-clear.';
  if (withNothingOpen === 'data-too-old') {
    return `The scans are over ${STALE_AFTER_DAYS} days old, which is too old for an all-clear.`;
  }
  return `The checks found nothing ${open > 0 ? 'of high priority ' : ''}left to fix.`;
}

function movement({ open, openAtStart, overdue, isCurrent }: Figures): string {
  const when = isCurrent ? '' : ' at the end of the month';
  const count = `${fixes(open)} ${be(open, isCurrent)} open${when}`;
  const late = overdue > 0 ? `; ${number(overdue)} ${be(overdue, isCurrent)} overdue` : '';
  if (openAtStart === null) return `${count}${late}.`;

  const start = isCurrent ? 'at the start of the month' : 'at its start';
  if (open === openAtStart) return `${count}, as many as ${start}${late}.`;
  const direction = open < openAtStart ? 'down' : 'up';
  return `${count}, ${direction} from ${number(openAtStart)} ${start}${late}.`;
}

function progress({ made, onTime }: Figures): string {
  if (made === 0) return 'No fix was made.';
  return `${fixes(made)} ${be(made, false)} made, ${onTime > 0 ? number(onTime) : 'none'} on time.`;
}

/** The report in a few sentences, of which the first is its verdict. */
export function conclude(figures: Figures): string {
  if (figures.trend.length === 0) {
    const month = toMonthName(Date.parse(figures.end));
    return `Nothing is known about ${month}. No asset had been checked by then.`;
  }
  const coverage = `${describeCoverage(figures.coverage)}.`;
  return [standing(figures), movement(figures), progress(figures), coverage].join(' ');
}
