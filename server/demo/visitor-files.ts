// Two listed addresses connect to the company's servers: the campaign's, and a harmless scanner.
import { toDay } from '#contract/time.ts';
import { type DemoFile, jsonLines } from './demo-file.ts';
import { campaign, daysAgo } from './story.ts';

const FILE_SERVER = '192.0.2.40';
const OLD_WEBSITE = '192.0.2.80';
const NAME_SERVER = '192.0.2.53';
const SCANNER = '198.51.100.201';
const NEW_HOST = { name: 'pkg.mudflat-mirror.test', address: '198.51.100.143' };

function inbound(time: number, client: string, server: string, port: number): object {
  return {
    _path: 'conn',
    ts: time / 1000,
    'id.orig_h': client,
    'id.resp_h': server,
    'id.resp_p': port,
    conn_state: 'SF',
    local_orig: false,
    local_resp: true,
    orig_bytes: 2140,
    resp_bytes: 860,
  };
}

export function visitorFiles(today: number): DemoFile[] {
  const visitedAt = daysAgo(today, 6, 3.4);
  const rows = [
    inbound(daysAgo(today, 8, 11), SCANNER, OLD_WEBSITE, 443),
    inbound(visitedAt, campaign.commandServer, FILE_SERVER, 21),
    {
      _path: 'dns',
      ts: visitedAt / 1000 + 240,
      'id.orig_h': FILE_SERVER,
      'id.resp_h': NAME_SERVER,
      query: NEW_HOST.name,
      qtype_name: 'A',
      answers: [NEW_HOST.address],
    },
  ];
  const name = 'Internet-wide research scanners';
  const scanners = { description: name, list: [SCANNER], name, type: 'cidr', version: 1 };
  return [
    { name: 'dmz.zeek.json', content: jsonLines(rows) },
    { name: 'research-scanners.json', content: JSON.stringify(scanners) },
    {
      name: 'Honeypot visitors.csv',
      content: `indicator,note,first seen\n${SCANNER},Probed a honeypot,${toDay(daysAgo(today, 9))}\n`,
    },
  ];
}
