import { alertEvent, flowEvent } from './connections.ts';
import { dhcpEvent } from './dhcp.ts';
import { dnsEvent } from './dns.ts';
import type { EveEvent } from './event.ts';
import { fileEvent } from './files.ts';
import { httpEvent } from './http.ts';
import { tlsEvent } from './tls.ts';

export const eveEvents: readonly EveEvent[] = [
  // One a line.
  dnsEvent,
  httpEvent,
  tlsEvent,
  flowEvent,
  alertEvent,
  fileEvent,
  dhcpEvent,
];
