import type { BoardReport } from '#contract/routes/attack-surface/report.ts';
import { PRIORITIES, type Priority } from '#contract/terms/findings.ts';
import { DAY_MS, toDay, toIsoTime } from '#contract/time.ts';
import {
  readReach,
  toReachRecord,
  upgradeOf,
} from '#server/modules/attack-surface/findings/advice.ts';
import { REACHED_POINTS } from '#server/modules/attack-surface/findings/policy.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import type { PastOrOpenFix, Period } from './fix-history.ts';

export interface Month {
  previousStart: number;
  start: number;
  /** Its last millisecond, or now. */
  end: number;
}

type Next = BoardReport['next'][number] & { rank: number };
type Task = BoardReport['fixed'][number] & { rank: number };

const NEXT_FIXES = 5;
const NAMED_ASSETS = 4;
const NAMED_TASKS = 100;

class Results {
  onTime = 0;
  open = 0;
  overdue = 0;
  readonly days: number[] = [];

  addMade({ start, end, periods }: PastOrOpenFix): void {
    this.days.push((end - start) / DAY_MS);
    if (periods.every((period) => period.isSetAside || period.end <= period.dueAt)) this.onTime++;
  }

  total(): Omit<BoardReport['owners'][number], 'owner'> {
    const { onTime, open, overdue, days } = this;
    days.sort((a, b) => a - b);
    const middle = (days.length - 1) / 2;
    const median = ((days[Math.floor(middle)] ?? 0) + (days[Math.ceil(middle)] ?? 0)) / 2;
    const medianDays = days.length > 0 ? Math.round(median * 10) / 10 : null;
    return { made: days.length, onTime, medianDays, open, overdue };
  }
}

function openAt({ periods }: PastOrOpenFix, time: number): Period[] {
  return periods.filter(({ start, end }) => start <= time && time < end);
}

function worstOf(periods: readonly Period[]): Priority | undefined {
  return PRIORITIES.find((level) => periods.some(({ priority }) => priority === level));
}

/** Fixed, and not merely set aside. */
function wasMade({ end, periods }: PastOrOpenFix): boolean {
  return end < Infinity && periods.some((period) => period.end === end && !period.isSetAside);
}

/** Adds up a month's fixes one at a time, so that a large surface is never held whole. */
export class Tally {
  private readonly all = new Results();
  private readonly monthBefore = new Results();
  private readonly owners = new Map<string | null, Results>();
  private readonly tasks = new Map<string, Task>();
  private readonly counts = { openAtStart: 0, openHigh: 0, opened: 0, setAside: 0, reached: 0 };
  private readonly days: (Record<Priority, number> & { end: number })[] = [];
  private readonly next: Next[] = [];
  /** When the first flaw of any month was seen. */
  firstStart = Infinity;

  constructor(
    private readonly month: Month,
    private readonly nameOf: (owner: string | null) => string | null,
  ) {
    for (let start = month.start; start <= month.end; start += DAY_MS) {
      this.days.push({ end: Math.min(start + DAY_MS - 1, month.end), high: 0, medium: 0, low: 0 });
    }
  }

  add(fix: PastOrOpenFix): void {
    const { previousStart, start, end } = this.month;
    this.firstStart = Math.min(this.firstStart, fix.start);
    if (fix.start > end || fix.end < previousStart) return;
    if (fix.end < start) {
      if (wasMade(fix)) this.monthBefore.addMade(fix);
      return;
    }

    this.counts[fix.start < start ? 'openAtStart' : 'opened']++;
    this.addToTrend(fix);

    if (fix.end > end) this.addOpen(fix, openAt(fix, end));
    else if (wasMade(fix)) this.addMade(fix);
    else this.counts.setAside++;
  }

  private addToTrend(fix: PastOrOpenFix): void {
    const { start, end } = this.month;
    // Most fixes stay the same for the whole month.
    const isSteady = fix.periods.every((period) => period.start <= start && period.end > end);
    const steady = isSteady ? worstOf(fix.periods) : undefined;
    for (const day of this.days) {
      const priority = steady ?? worstOf(openAt(fix, day.end));
      if (priority) day[priority]++;
    }
  }

  private ownerOf(periods: readonly Period[]): string | null {
    return this.nameOf(periods.find(({ owner }) => owner)?.owner ?? null);
  }

  private resultsFor(owner: string | null): Results[] {
    const results = this.owners.get(owner) ?? new Results();
    this.owners.set(owner, results);
    return [this.all, results];
  }

  private addMade(fix: PastOrOpenFix): void {
    for (const results of this.resultsFor(this.ownerOf(fix.periods))) results.addMade(fix);

    const [{ fix: name, rank }] = fix.periods;
    const priority = worstOf(fix.periods) ?? 'low';
    const task = this.tasks.get(name) ?? { fix: name, priority, rank, count: 0, assets: [] };
    if (rank > task.rank) Object.assign(task, { priority, rank });
    task.count++;
    task.assets = [...new Set([...task.assets, fix.asset.name])].sort().slice(0, NAMED_ASSETS);
    this.tasks.set(name, task);
  }

  private addOpen(fix: PastOrOpenFix, open: Period[]): void {
    const { end } = this.month;
    const owner = this.ownerOf(open);
    const priority = worstOf(open) ?? 'low';
    const dueAt = Math.min(...open.map((period) => period.dueAt));
    for (const results of this.resultsFor(owner)) {
      results.open++;
      if (dueAt < end) results.overdue++;
    }
    if (priority === 'high') this.counts.openHigh++;

    // A visit after the month says nothing about that month.
    const isLater = ({ reach }: Period): boolean => (readReach(reach)?.at ?? 0) > end;
    const reach = open.find((period) => period.reach && !isLater(period))?.reach ?? null;
    const rank = Math.max(...open.map((each) => each.rank - (isLater(each) ? REACHED_POINTS : 0)));
    if (reach) this.counts.reached++;
    if (rank < (this.next[NEXT_FIXES - 1]?.rank ?? 0)) return;

    const label = (name: string, task: string): string => `${name} ${task}`;
    const labelOf = (each: Next): string => label(each.asset.name, each.fix);
    const last = this.next[NEXT_FIXES - 1];
    if (rank === last?.rank && label(fix.asset.name, fix.periods[0].fix) > labelOf(last)) return;

    this.next.push({
      ...upgradeOf(open),
      fix: fix.periods[0].fix,
      asset: fix.asset,
      priority,
      owner,
      rank,
      reach: toReachRecord(reach),
      dueAt: toIsoTime(dueAt),
      fixedAt: isoOrNull(wasMade(fix) && !fix.isBack ? fix.end : null),
    });
    this.next.sort((a, b) => b.rank - a.rank || (labelOf(a) < labelOf(b) ? -1 : 1));
    this.next.splice(NEXT_FIXES);
  }

  /** Days before `knownSince` have no total, which is not a total of zero. */
  total(knownSince: number) {
    return {
      ...this.all.total(),
      ...this.counts,
      openAtStart: knownSince < this.month.start ? this.counts.openAtStart : null,
      monthBefore: this.monthBefore.total(),
      trend: this.days
        .filter(({ end }) => end >= knownSince)
        .map((day) => ({ ...day, day: toDay(day.end) })),
      owners: [...this.owners]
        .map(([owner, results]) => ({ owner, ...results.total() }))
        .sort((a, b) => b.overdue - a.overdue || b.open - a.open || b.made - a.made),
      fixed: [...this.tasks.values()].sort((a, b) => b.rank - a.rank).slice(0, NAMED_TASKS),
      next: this.next,
    };
  }
}
