import { observeLease } from '#server/importers/leases.ts';
import { asObject, asText } from '#server/lib/json.ts';
import type { EveEvent } from './event.ts';

const MOST_REMEMBERED_NAMES = 50_000;

export const dhcpEvent: EveEvent = {
  type: 'dhcp',
  open(sink) {
    // Few servers repeat the client's name. With `extended: yes` its request is logged too.
    const namesByMac = new Map<string | null, string>();

    return (event, time) => {
      const dhcp = asObject(event.dhcp);
      const mac = asText(dhcp.client_mac);
      const hostName = asText(dhcp.hostname) ?? namesByMac.get(mac);
      if (dhcp.dhcp_type !== 'ack') {
        if (namesByMac.size >= MOST_REMEMBERED_NAMES) namesByMac.clear();
        if (mac && hostName) namesByMac.set(mac, hostName);
        return sink.skip('DHCP message that gave no lease');
      }

      // The reply to an INFORM assigns nothing, and has the machine's fixed address.
      const address = asText(dhcp.assigned_ip === '0.0.0.0' ? dhcp.client_ip : dhcp.assigned_ip);
      observeLease(sink, { time, address, mac, hostName });
    };
  },
};
