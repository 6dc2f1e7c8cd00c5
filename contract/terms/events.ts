import { SIGHTING_LABELS, SIGHTING_WAYS } from './intel.ts';

export const EVENT_WAYS = [...SIGHTING_WAYS, 'alert'] as const;
export type EventWay = (typeof EVENT_WAYS)[number];

export const EVENT_LABELS: Record<EventWay, string> = { ...SIGHTING_LABELS, alert: 'Sensor alert' };
