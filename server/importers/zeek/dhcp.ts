import { observeLease } from '#server/importers/leases.ts';
import type { ZeekLog } from './log.ts';

/** Since Zeek 2.6 a row is a whole exchange. Before, it was an acknowledgement with no name. */
export const dhcpLog: ZeekLog = {
  path: 'dhcp',
  recognises: (has) => has('mac') && (has('msg_types') || has('assigned_ip')),
  open: (sink) => (row) => {
    const time = row.time();
    const messages = row.list('msg_types');
    // An offer that the client did not take has an `assigned_addr` too.
    if (messages.length > 0 && !messages.includes('ACK')) {
      return sink.skip('DHCP exchange that gave no lease');
    }

    // A machine with a fixed address names itself in an INFORM, and is assigned nothing.
    const address = row.text('assigned_addr') ?? row.text('assigned_ip') ?? row.text('client_addr');
    const hostName = row.text('host_name') ?? row.text('client_fqdn');
    observeLease(sink, { time, address, mac: row.text('mac'), hostName });
  },
};
