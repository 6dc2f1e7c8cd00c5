import { DAY_MS, MINUTE_MS } from '#contract/time.ts';

const MOST_AT_ONCE = 3;

export interface Rate {
  perMinute: number;
  perDay?: number;
}

/**
 * One provider's budget. Background work gets half of it and one question at a time, so that a
 * person who asks always finds room.
 */
export class RateLimiter {
  private calls: number[] = [];
  private pausedUntil = 0;
  readonly underWay = { people: 0, background: 0 };

  constructor(public rate: Rate) {}

  /** When a call may start, if `ahead` others have to start before it. */
  nextCallAt(now: number, { ahead = 0, share = 1 } = {}): number {
    const afterWindow = (limit: number, span: number): number => {
      const allowed = Math.max(1, Math.floor(limit * share));
      const freed = (this.calls.at((ahead % allowed) - allowed) ?? -Infinity) + span;
      return Math.max(now, this.pausedUntil, freed) + Math.floor(ahead / allowed) * span;
    };
    const { perMinute, perDay } = this.rate;
    return Math.max(afterWindow(perMinute, MINUTE_MS), perDay ? afterWindow(perDay, DAY_MS) : now);
  }

  hasRoom(now: number, isBackground: boolean): boolean {
    const { people, background } = this.underWay;
    if (people + background >= MOST_AT_ONCE || (isBackground && background > 0)) return false;
    return this.nextCallAt(now, { share: isBackground ? 0.5 : 1 }) <= now;
  }

  countCall(now: number): void {
    const span = this.rate.perDay ? DAY_MS : MINUTE_MS;
    this.calls = [...this.calls.filter((time) => time > now - span), now];
  }

  pauseUntil(time: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, time);
  }
}
