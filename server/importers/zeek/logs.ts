import { connLog } from './conn.ts';
import { dnsLog } from './dns.ts';
import { httpLog } from './http.ts';
import type { ZeekLog } from './log.ts';

export const zeekLogs: readonly ZeekLog[] = [
  // One a line.
  dnsLog,
  connLog,
  httpLog,
];
