import { sslLog, x509Log } from './certificates.ts';
import { connLog } from './conn.ts';
import { dhcpLog } from './dhcp.ts';
import { dnsLog } from './dns.ts';
import { filesLog } from './files.ts';
import { httpLog } from './http.ts';
import type { ZeekLog } from './log.ts';

export const zeekLogs: readonly ZeekLog[] = [
  // One a line.
  dnsLog,
  sslLog,
  x509Log,
  connLog,
  httpLog,
  filesLog,
  dhcpLog,
];
