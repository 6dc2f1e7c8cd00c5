import type { UseQueryResult } from '@tanstack/react-query';
import type { Output } from '#contract/routes.ts';
import { useRead } from '#src/api/hooks.ts';

/** Alerts come by themselves, so what shows them keeps looking. */
export const ALERT_POLL_MS = 20_000;

/** The newest few that wait for the user. The badge and the inbox share the request. */
export function useNewAlerts(): UseQueryResult<Output<'GET /api/v1/alerts'>> {
  const input = { state: 'new', subscribed: true, size: 6 } as const;
  return useRead('GET /api/v1/alerts', input, { poll: ALERT_POLL_MS });
}
