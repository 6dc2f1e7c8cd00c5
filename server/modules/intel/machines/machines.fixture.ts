/** A line of Suricata's log in which a DHCP server gives a device an address. */
export const leases = (address, mac, hostname, timestamp = '2024-02-10T08:00:00Z') =>
  `${JSON.stringify({
    timestamp,
    event_type: 'dhcp',
    src_ip: '10.0.0.1',
    dest_ip: address,
    dhcp: { type: 'reply', dhcp_type: 'ack', client_mac: mac, assigned_ip: address, hostname },
  })}\n`;
