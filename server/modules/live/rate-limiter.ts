import { DAY_MS, HOUR_MS, MINUTE_MS } from '#contract/time.ts';

/** How many more questions may be under way for people than for background work. */
const KEPT_FOR_PEOPLE = 2;

const SPANS = { perSecond: 1000, perMinute: MINUTE_MS, perHour: HOUR_MS, perDay: DAY_MS };

export type Rate = Partial<Record<keyof typeof SPANS, number>>;

/**
 * One provider's budget. Background work gets half of it and few questions at a time, so that a
 * person who asks always finds room.
 */
export class RateLimiter {
  private calls: number[] = [];
  private pausedUntil = 0;
  readonly underWay = { people: 0, background: 0 };

  constructor(
    public rate: Rate,
    private readonly backgroundAtOnce = 1,
  ) {}

  private get windows(): { limit: number; span: number }[] {
    return Object.entries(SPANS).flatMap(([name, span]) => {
      const limit = this.rate[name as keyof Rate];
      return limit ? { limit, span } : [];
    });
  }

  /** When a call may start, if `ahead` others have to start before it. */
  nextCallAt(now: number, { ahead = 0, share = 1 } = {}): number {
    const afterWindow = (limit: number, span: number): number => {
      const allowed = Math.max(1, Math.floor(limit * share));
      const freed = (this.calls.at((ahead % allowed) - allowed) ?? -Infinity) + span;
      return Math.max(now, this.pausedUntil, freed) + Math.floor(ahead / allowed) * span;
    };
    return Math.max(...this.windows.map(({ limit, span }) => afterWindow(limit, span)));
  }

  hasRoom(now: number, isBackground: boolean): boolean {
    const { people, background } = this.underWay;
    if (people + background >= this.backgroundAtOnce + KEPT_FOR_PEOPLE) return false;
    if (isBackground && background >= this.backgroundAtOnce) return false;
    return this.nextCallAt(now, { share: isBackground ? 0.5 : 1 }) <= now;
  }

  countCall(now: number): void {
    const span = Math.max(...this.windows.map((window) => window.span));
    this.calls = [...this.calls.filter((time) => time > now - span), now];
  }

  pauseUntil(time: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, time);
  }
}
