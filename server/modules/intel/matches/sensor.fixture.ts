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

const eve = (type, machine, port, fields, timestamp = '2024-02-10T10:00:00Z') =>
  `${JSON.stringify({
    timestamp,
    event_type: type,
    src_ip: machine,
    src_port: 40000,
    dest_ip: '198.51.100.200',
    dest_port: port,
    [type]: fields,
  })}\n`;

/** A line in which a machine requests a page of 198.51.100.200. */
export const requests = (machine, hostname, url, timestamp) =>
  eve('http', machine, 80, { hostname, url, http_method: 'GET' }, timestamp);

export const handshakes = (machine, tls, timestamp) => eve('tls', machine, 443, tls, timestamp);

export const downloads = (machine, hashes, timestamp) =>
  `${JSON.stringify({
    ...JSON.parse(eve('fileinfo', machine, 80, { filename: '/a', ...hashes }, timestamp)),
    // Suricata logs a file in the direction in which it travelled.
    src_ip: '198.51.100.200',
    src_port: 80,
    dest_ip: machine,
    dest_port: 40000,
    app_proto: 'http',
  })}\n`;
