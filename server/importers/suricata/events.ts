import { alertEvent, flowEvent } from './connections.ts';
import { dnsEvent } from './dns.ts';
import type { EveEvent } from './event.ts';

export const eveEvents: readonly EveEvent[] = [
  // One a line.
  dnsEvent,
  flowEvent,
  alertEvent,
];
