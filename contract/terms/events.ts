import { SIGHTING_LABELS, SIGHTING_WAYS } from './intel.ts';

export const EVENT_WAYS = [...SIGHTING_WAYS, 'alert'] as const;
export type EventWay = (typeof EVENT_WAYS)[number];

export const EVENT_LABELS: Record<EventWay, string> = { ...SIGHTING_LABELS, alert: 'Sensor alert' };

/** The most exact thing that an event dealt with. */
export function subjectOf(event: Record<'url' | 'name' | 'address', string | null>): string | null {
  return event.url ?? event.name ?? event.address;
}
