import { toIsoTime, toPlainTime } from '#contract/time.ts';

// The date forms of the API. Inside the server, a time is always epoch milliseconds.

export function isoOrNull(time: number | null | undefined): string | null {
  return time === null || time === undefined ? null : toIsoTime(time);
}

export function plainOrNull(time: number | null | undefined): string | null {
  return time === null || time === undefined ? null : toPlainTime(time);
}

/** `2026-03-04T17:20:00.000000`, as on artifacts, projects and tags. */
export function toMicroTime(time: number): string {
  return `${toIsoTime(time).slice(0, -1)}000`;
}

/** `2026-03-04T17:20:00.000+0000`. */
export function toOffsetTime(time: number): string {
  return `${toIsoTime(time).slice(0, -1)}+0000`;
}
