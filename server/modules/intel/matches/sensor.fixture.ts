/** A line of Suricata's log in which a machine asks for a name and gets no answer. */
export const asks = (machine, name, timestamp = '2024-02-10T10:00:00Z') =>
  `${JSON.stringify({
    timestamp,
    event_type: 'dns',
    src_ip: machine,
    src_port: 40000,
    dest_ip: '10.0.0.53',
    dest_port: 53,
    dns: { type: 'query', rrname: name, rrtype: 'A' },
  })}\n`;

/** A line in which one address opens a connection to another. */
export const connects = (from, to, timestamp = '2024-02-10T10:00:00Z') =>
  `${JSON.stringify({
    timestamp,
    event_type: 'flow',
    src_ip: from,
    src_port: 40000,
    dest_ip: to,
    dest_port: 443,
    proto: 'TCP',
    flow: { start: timestamp },
  })}\n`;
