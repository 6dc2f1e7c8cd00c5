// An office's traffic as Zeek logs it: 2,000 machines, each with its habits, and one resolver.
import { hash } from 'node:crypto';
import { DAY_MS, dayNumber } from '#contract/time.ts';
import { seededRandom } from '#server/demo/random.ts';
import { addressOf, nameOf } from './dns-data.ts';
import { scaled } from './harness.ts';

export const MACHINES = 2000;
export const DAYS = 180;
/** A smaller scale has fewer days, each as busy. The resolver always has its six months. */
export const OFFICE_DAYS = scaled(DAYS);
/** The traffic ends yesterday, since a rehearsal and New here count back from today. */
const TODAY = dayNumber(Date.now()) * DAY_MS;
export const FIRST_DAY = TODAY - OFFICE_DAYS * DAY_MS;
export const RESOLVER_FIRST_DAY = TODAY - DAYS * DAY_MS;
export const EVENTS_A_DAY = Math.ceil(50_000_000 / DAYS);
export const RESOLVER = '10.0.0.53';
export const RESOLVER_NAMES_A_DAY = 3000;

const SITES = 200_000;
/** Nineteen visits in twenty go to one of a machine's usual sites. */
const USUAL_SITES = 60;

const ENDS = 'ts uid id.orig_h id.orig_p id.resp_h id.resp_p';
const FIELDS = {
  dns: 'proto trans_id query qtype_name rcode_name answers',
  conn: 'proto duration orig_bytes resp_bytes conn_state',
  ssl: 'version server_name resumed cert_chain_fps ja3 ja4',
  http: 'trans_depth method host uri request_body_len response_body_len status_code',
  files: 'fuid source is_orig seen_bytes md5 sha1 sha256',
};
type Log = keyof typeof FIELDS;

export const machineOf = (number: number): string => `10.1.${number >> 8}.${number & 255}`;
/** Public to Spoor, and reserved for benchmarks (198.18.0.0/15). */
export const serverOf = (site: number): string => addressOf(site).replace(/^10\.\d+/, '198.18');
export const digestOf = (algorithm: string, file: number): string => hash(algorithm, `${file}`);
export const pathOf = (page: number): string => `/assets/${digestOf('md5', page).slice(0, 10)}.js`;

/** Turns an even share into a rank of which the first few are by far the most common. */
const popular = (share: number, count: number): number => Math.floor(count ** share) - 1;
const usualSite = (machine: number, habit: number): number =>
  popular((Math.imul(machine * USUAL_SITES + habit, 0x9e3779b1) >>> 0) / 2 ** 32, SITES);

const tabbed = (line: string): string => `${line.replaceAll(' ', '\t')}\n`;
const header = (log: Log): string =>
  `#separator \\x09\n${tabbed(`#path ${log}`)}${tabbed(`#fields ${ENDS} ${FIELDS[log]}`)}`;
const ends = (time: number, client: string, server: string, port: number): string =>
  `${(time / 1000).toFixed(6)} C${time.toString(36)} ${client} ${1024 + (time % 60_000)} ${server} ${port}`;

export interface Traffic {
  seed: string;
  start: number;
  spanMs: number;
  events: number;
  machines: [first: number, last: number];
}

/** Zeek's logs, joined. Each visit is a query, a connection, and a handshake or a request. */
export function trafficLog(traffic: Traffic): string {
  const random = seededRandom(traffic.seed);
  const share = (): number => random.between(0, 999_999) / 1_000_000;
  const logs: Record<Log, string[]> = { dns: [], conn: [], ssl: [], http: [], files: [] };

  for (let events = 0; events < traffic.events;) {
    let time = traffic.start + Math.floor((events / traffic.events) * (traffic.spanMs - 5000));
    const machine = random.between(...traffic.machines);
    const isUsual = share() < 0.95;
    const site = isUsual
      ? usualSite(machine, popular(share(), USUAL_SITES))
      : popular(share(), SITES);
    const [name, address] = [nameOf(site), serverOf(site)];
    const isTls = site % 5 !== 0;
    const write = (log: Log, fields: string, server = address, port = isTls ? 443 : 80): void => {
      time += random.between(1, 200);
      if (events++ >= traffic.events) return;
      logs[log].push(tabbed(`${ends(time, machineOf(machine), server, port)} ${fields}`));
    };

    const size = 200 + popular(share(), 2_000_000);
    write('dns', `udp ${time % 65_536} ${name} A NOERROR ${address}`, RESOLVER, 53);
    write('conn', `tcp 0.5 ${random.between(300, 5000)} ${size} SF`);
    if (isTls) {
      const client = digestOf('md5', machine % 40);
      // TLS 1.3 hides the certificate.
      const certificate = site % 3 === 0 ? digestOf('sha256', -site) : '-';
      const ja4 = `t13d1516h2_${client.slice(0, 12)}_${client.slice(12, 24)}`;
      write('ssl', `TLSv12 ${name} F ${certificate} ${client} ${ja4}`);
      continue;
    }
    const page = site + popular(share(), 200) * SITES;
    const query = share() < 0.3 ? `?v=${time}` : '';
    write('http', `1 GET ${name} ${pathOf(page)}${query} 0 ${size} 200`);
    if (share() > 0.2) continue;
    const digests = ['md5', 'sha1', 'sha256'].map((algorithm) => digestOf(algorithm, page));
    write('files', `F${time} HTTP F ${size} ${digests.join(' ')}`);
  }
  return Object.entries(logs)
    .map(([log, lines]) => header(log as Log) + lines.join(''))
    .join('');
}

export function officeDay(day: number, seed = day): string {
  return trafficLog({
    seed: `day ${seed}`,
    start: FIRST_DAY + day * DAY_MS,
    spanMs: DAY_MS,
    events: EVENTS_A_DAY,
    machines: [0, MACHINES - 1],
  });
}

/** A dns.log in which the first machine asks for each name. */
export function queryLog(names: string[], time: number): string {
  const asker = ends(time, machineOf(0), RESOLVER, 53);
  return header('dns') + names.map((name) => tabbed(`${asker} udp 1 ${name} A NOERROR -`)).join('');
}

/** The resolver asks for 90,000 names a month, none of them twice. */
export function* resolverLog(): Iterable<string> {
  yield header('dns');
  for (let query = 0; query < DAYS * RESOLVER_NAMES_A_DAY; query++) {
    const time = RESOLVER_FIRST_DAY + Math.floor((query / RESOLVER_NAMES_A_DAY) * DAY_MS);
    const asked = `udp 1 ${nameOf(SITES + query)} A NXDOMAIN -`;
    yield tabbed(`${ends(time, RESOLVER, '192.0.2.53', 53)} ${asked}`);
  }
}
