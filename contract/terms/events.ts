import { SIGHTING_LABELS, SIGHTING_WAYS, type SightingWay } from './intel.ts';

/** An outsider's request is a `served` contact, and an `http` or `tls` event that is inbound. */
export const EVENT_WAYS = [...SIGHTING_WAYS.filter((way) => way !== 'served'), 'alert'] as const;
export type EventWay = (typeof EVENT_WAYS)[number];

export const EVENT_LABELS: Record<EventWay | SightingWay, string> = {
  ...SIGHTING_LABELS,
  alert: 'Sensor alert',
};

/** The most exact thing that an event dealt with. */
export function subjectOf(event: Record<'url' | 'name' | 'address', string | null>): string | null {
  return event.url ?? event.name ?? event.address;
}

/** `ws-17 (10.0.0.7)`, for plain text. */
export function describeMachine({
  name,
  address,
}: {
  name: string | null;
  address: string;
}): string {
  return name ? `${name} (${address})` : address;
}
