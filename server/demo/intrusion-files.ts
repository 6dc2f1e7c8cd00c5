// What the office's sensors logged of the intrusion, with the leases and the web traffic around it.
import { HOUR_MS, MINUTE_MS, toIsoTime } from '#contract/time.ts';
import { type DemoFile, jsonLines } from './demo-file.ts';
import { officeVisits } from './office-traffic.ts';
import { seededRandom } from './random.ts';
import { campaign, daysAgo, intrusion, newcomers, office } from './story.ts';

type Row = { ts: number } & Record<string, unknown>;
type Host = { name: string; address: string };

const TLS_DAYS = 30;
const LEASE_DAYS = 4;
const BEACON_MS = 30 * MINUTE_MS;
const BROWSER_JA3 = seededRandom('browser').hex(32);
const COMMAND_SERVER = { name: campaign.infected.name, address: campaign.commandServer };

function row(path: string, time: number, client: string, server: string, port: number): Row {
  return {
    _path: path,
    ts: time / 1000,
    'id.orig_h': client,
    'id.resp_h': server,
    'id.resp_p': port,
  };
}

function lookup(time: number, machine: string, { name, address }: Host): Row {
  return {
    ...row('dns', time, machine, office.resolver, 53),
    query: name,
    qtype_name: 'A',
    answers: [address],
  };
}

function handshake(time: number, machine: string, host: Host, ja3 = BROWSER_JA3): Row {
  return { ...row('ssl', time, machine, host.address, 443), server_name: host.name, ja3 };
}

function visit(time: number, machine: string, host: Host, ja3?: string): Row[] {
  return [lookup(time, machine, host), handshake(time + 1000, machine, host, ja3)];
}

function connection(ends: Row, sent: number, received: number): Row {
  return { ...ends, conn_state: 'SF', orig_bytes: sent, resp_bytes: received };
}

/** The loader arrives, fetches its settings from a host that no report lists, and calls home. */
function infection(time: number, machine: string, until: number): Row[] {
  const random = seededRandom(machine);
  const { download, loader, stagingHost, ja3 } = intrusion;
  const request = row('http', time + 1000, machine, download.address, 80);
  const rows = [
    lookup(time, machine, download),
    {
      ...request,
      method: 'GET',
      host: download.name,
      uri: download.path,
      status_code: 200,
      response_body_len: loader.bytes,
    },
    {
      ...request,
      _path: 'files',
      ts: request.ts + 1,
      fuid: `F${time}`,
      source: 'HTTP',
      seen_bytes: loader.bytes,
      sha256: loader.sha256,
    },
    ...visit(time + 48_000, machine, stagingHost, ja3),
    lookup(time + 95_000, machine, COMMAND_SERVER),
  ];
  for (
    let beacon = time + 96_000;
    beacon < until;
    beacon += BEACON_MS + random.between(-40, 40) * 1000
  ) {
    rows.push(handshake(beacon, machine, COMMAND_SERVER, ja3));
  }
  return rows;
}

function intrusionRows(today: number): Row[] {
  const { victims, lure, exfiltration, ja3 } = intrusion;
  const first = campaign.infected.machine;
  const rows = victims.flatMap(({ machine, days, hour }) => {
    const time = daysAgo(today, days, hour);
    const entry =
      machine === first
        ? visit(time - 41_000, machine, lure)
        : [connection(row('conn', time - 20_000, first, machine, 445), 48_200, 3100)];
    return [...entry, ...infection(time, machine, today)];
  });

  const { machine, days, bytes } = exfiltration;
  const night = daysAgo(today, days, 2.2);
  const upload = connection(
    row('conn', night + 2000, machine, exfiltration.address, 443),
    bytes,
    91_000,
  );
  return [...rows, ...visit(night, machine, exfiltration, ja3), upload];
}

function everydayRows(today: number): Row[] {
  const handshakes = officeVisits(today)
    .filter(({ time }) => time >= daysAgo(today, TLS_DAYS))
    .filter(({ name }) => !campaign.hosts.some((host) => host.name === name))
    .flatMap(({ time, machine, name, addresses: [address] }) =>
      address ? handshake(time + 1000, machine, { name, address }) : [],
    );
  const newVisits = newcomers.flatMap((host) =>
    office.machines
      .slice(host.days % 4)
      .slice(0, host.machines)
      .flatMap((machine, index) =>
        visit(daysAgo(today, host.days, 8.7 + host.days * 0.43 + index * 1.7), machine, host),
      ),
  );
  return [...handshakes, ...newVisits];
}

function leaseRows(today: number): Row[] {
  return office.devices.flatMap(({ address, mac, hostName, from, to }, index) => {
    const rows = [];
    for (let days = from; days > to; days -= LEASE_DAYS) {
      rows.push({
        _path: 'dhcp',
        ts: (daysAgo(today, days) + index * MINUTE_MS + HOUR_MS) / 1000,
        mac,
        host_name: hostName,
        assigned_addr: address,
        msg_types: ['REQUEST', 'ACK'],
      });
    }
    return rows;
  });
}

function sensorAlerts(today: number): object[] {
  return intrusion.victims.map(({ machine, days, hour }) => ({
    timestamp: toIsoTime(daysAgo(today, days, hour) + 3000),
    event_type: 'alert',
    src_ip: machine,
    src_port: 49_721,
    dest_ip: intrusion.download.address,
    dest_port: 80,
    proto: 'TCP',
    alert: { action: 'allowed', signature: 'Executable fetched over plain HTTP' },
  }));
}

export function intrusionFiles(today: number): DemoFile[] {
  const rows = [...leaseRows(today), ...everydayRows(today), ...intrusionRows(today)];
  return [
    { name: 'zeek.json', content: jsonLines(rows.sort((a, b) => a.ts - b.ts)) },
    { name: 'alerts.eve.json', content: jsonLines(sensorAlerts(today)) },
  ];
}
