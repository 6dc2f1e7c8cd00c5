import { AppError } from '#server/platform/errors.ts';
import { perInstance } from '#server/platform/services.ts';

const WINDOW_MS = 10 * 60_000;
const FAILURES_BY_ACCOUNT = 10;
const FAILURES_BY_ADDRESS = 50;

export interface Attempt {
  account: string;
  address: string;
}

/** Limits wrong passwords and one-time codes, by account and by address. */
class Throttle {
  private readonly failures = new Map<string, { count: number; until: number }>();

  /** Throws once either limit is reached, until its window ends. */
  check(attempt: Attempt): void {
    for (const [id, limit] of limitsOf(attempt)) {
      const { count = 0, until = 0 } = this.failures.get(id) ?? {};
      const retryAfterSeconds = Math.ceil((until - Date.now()) / 1000);
      if (count < limit || retryAfterSeconds <= 0) continue;
      const minutes = Math.ceil(retryAfterSeconds / 60);
      const message = `Too many failed sign-ins. Try again in ${minutes} min.`;
      throw new AppError('too_many_requests', message, { retryAfterSeconds });
    }
  }

  countFailure(attempt: Attempt): void {
    const now = Date.now();
    // Windows are equally long, so the oldest entries come first.
    for (const [id, { until }] of this.failures) {
      if (until > now) break;
      this.failures.delete(id);
    }
    for (const [id] of limitsOf(attempt)) {
      const entry = this.failures.get(id) ?? { count: 0, until: now + WINDOW_MS };
      entry.count++;
      this.failures.set(id, entry);
    }
  }

  /** Takes back a failure that was counted before the outcome was known. */
  forgive(attempt: Attempt): void {
    for (const [id] of limitsOf(attempt)) {
      const entry = this.failures.get(id);
      if (entry) entry.count--;
    }
  }
}

function limitsOf({ account, address }: Attempt): [id: string, limit: number][] {
  return [
    [`account ${account.slice(0, 320)}`, FAILURES_BY_ACCOUNT],
    [`address ${address}`, FAILURES_BY_ADDRESS],
  ];
}

export const throttleOf = perInstance(() => new Throttle());
