import { expect, test } from 'vitest';
import { textKey } from '#server/records/keys.ts';
import { deviceOf } from '#server/records/lease.ts';
import { readContent } from '#testing/read-file.ts';

const mac = '00:00:5e:00:53:0a';

async function leasesIn(rows) {
  const { sightings } = await readContent(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return sightings.map((fact) => ({
    address: fact.subject,
    ...deviceOf({ ...fact, value: textKey(fact.value) }),
  }));
}

test('Zeek’s exchanges are leases once the server has acknowledged them', async () => {
  const row = (msg_types, fields) => ({
    ts: 1_707_559_200,
    uids: ['C1'],
    mac,
    msg_types,
    ...fields,
  });
  const found = await leasesIn([
    row(['DISCOVER', 'OFFER'], { assigned_addr: '10.0.0.6' }),
    row(['REQUEST', 'ACK'], { assigned_addr: '10.0.0.7', host_name: 'laptop' }),
    row(['INFORM', 'ACK'], { client_addr: '10.0.0.8', mac: '00-00-5E-00-53-0A' }),
  ]);
  expect(found).toEqual([
    { address: '10.0.0.7', mac, hostName: 'laptop' },
    { address: '10.0.0.8', mac, hostName: null },
  ]);
});

test('Suricata’s acknowledgement takes its name from the request', async () => {
  const event = (dhcp_type, fields) => ({
    timestamp: '2024-02-10T10:00:00.000000+0000',
    event_type: 'dhcp',
    dhcp: { dhcp_type, client_mac: mac, assigned_ip: '0.0.0.0', ...fields },
  });
  const found = await leasesIn([
    event('offer', { assigned_ip: '10.0.0.6' }),
    event('request', { hostname: 'laptop' }),
    event('ack', { assigned_ip: '10.0.0.7' }),
    event('ack', { client_ip: '0.0.0.0' }),
  ]);
  expect(found).toEqual([{ address: '10.0.0.7', mac, hostName: 'laptop' }]);
});
