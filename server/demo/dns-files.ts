import { toIsoTime } from '#contract/time.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { type DemoFile, jsonLines } from './demo-file.ts';
import { officeVisits, type Visit } from './office-traffic.ts';
import { passiveDnsHistory } from './passive-dns-history.ts';
import { campaign, daysAgo, office } from './story.ts';
import { zeekLog } from './zeek-log.ts';

/** The office added a Suricata sensor beside Zeek this many days ago. */
const SURICATA_DAYS = 45;

const isIpv6 = (address: string): boolean => address.includes(':');

function zeekDns(visits: Visit[]): string {
  const fields = [
    'ts',
    'id.orig_h',
    'id.resp_h',
    'id.resp_p',
    'query',
    'qtype_name',
    'rcode_name',
    'answers',
  ];
  const rows = visits.flatMap(({ time, machine, name, alias, addresses }) => {
    const row = (type: string, status: string, answers: string[]): (string | number)[] => [
      time / 1000,
      machine,
      office.resolver,
      53,
      name,
      type,
      status,
      answers.join(',') || '-',
    ];
    if (addresses.length === 0) return [row('A', 'NXDOMAIN', [])];
    return addresses.map((address) =>
      row(isIpv6(address) ? 'AAAA' : 'A', 'NOERROR', alias ? [alias, address] : [address]),
    );
  });
  return zeekLog('dns', fields, rows);
}

/** Only connections to the campaign's servers, which keeps the demo quick to load. */
function zeekConn(visits: Visit[]): string {
  const fields = [
    'ts',
    'id.orig_h',
    'id.resp_h',
    'id.resp_p',
    'proto',
    'conn_state',
    'local_orig',
    'local_resp',
  ];
  const rows = visits
    .filter(({ name }) => campaign.hosts.some((host) => host.name === name))
    .flatMap(({ time, machine, addresses }) =>
      addresses
        .filter((address) => addressScope(address) === 'public')
        .map((address) => [time / 1000 + 1, machine, address, 443, 'tcp', 'SF', 'T', 'F']),
    );
  return zeekLog('conn', fields, rows);
}

function eveEvents({ time, machine, name, alias, addresses }: Visit, id: number): object[] {
  const common = { timestamp: toIsoTime(time), event_type: 'dns', proto: 'UDP' };
  const queries = [{ rrname: name, rrtype: 'A' }];
  const answers = [
    ...(alias ? [{ rrname: name, rrtype: 'CNAME', ttl: 3600, rdata: alias }] : []),
    ...addresses
      .filter((address) => !isIpv6(address))
      .map((rdata) => ({ rrname: alias ?? name, rrtype: 'A', ttl: 300, rdata })),
  ];
  const rcode = answers.length > 0 ? 'NOERROR' : 'NXDOMAIN';
  return [
    {
      ...common,
      src_ip: machine,
      dest_ip: office.resolver,
      dest_port: 53,
      dns: { version: 3, type: 'request', id, queries },
    },
    {
      ...common,
      src_ip: office.resolver,
      src_port: 53,
      dest_ip: machine,
      dns: { version: 3, type: 'response', id, rcode, queries, answers },
    },
  ];
}

/** The office's own sensors, and what a passive DNS service knows from outside. */
export function dnsFiles(today: number): DemoFile[] {
  const visits = officeVisits(today);
  const recent = visits.filter(({ time }) => time >= daysAgo(today, SURICATA_DAYS));
  return [
    { name: 'dns.log', content: zeekDns(visits) },
    { name: 'conn.log', content: zeekConn(visits) },
    { name: 'eve.json', content: jsonLines(recent.flatMap(eveEvents)) },
    {
      name: 'passive-dns.ndjson',
      source: 'passive-dns',
      content: jsonLines(passiveDnsHistory(today)),
    },
  ];
}
