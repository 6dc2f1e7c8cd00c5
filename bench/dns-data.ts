import { toIsoTime } from '#contract/time.ts';
import { cached, cachedFile, scaled } from './harness.ts';
import { spoor } from './spoor.ts';

const START = Date.UTC(2024, 2, 1);
const PERIOD_MS = 7 * 86_400_000;
/** A prime that divides none of the sizes, so stepping by it visits each record equally often. */
const STRIDE = 7919;
const WORDS = ['mail', 'cdn', 'api', 'www', 'static', 'login', 'shop', 'img', 'vpn', 'app'];

/** In the five-million set, this address holds the first 100,000 names. */
export const BUSY_ADDRESS = '203.0.113.99';
export const BUSY_NAMES = scaled(100_000);
export const MANY_RECORDS = scaled(5_000_000);

/** Ten hosts a domain. */
export function nameOf(record: number): string {
  const domain = Math.imul(Math.floor(record / WORDS.length), 0x9e3779b1) >>> 0;
  return `${WORDS[record % WORDS.length]}.site-${domain.toString(36)}.example`;
}

/** Four names an address, scattered over 10/8. */
export function addressOf(record: number): string {
  const host = Math.imul(Math.floor(record / 4), 0x85ebca6b) & 0xffffff;
  return `10.${host >> 16}.${(host >> 8) & 255}.${host & 255}`;
}

export interface Reply {
  time: number;
  client: string;
  name: string;
  address: string;
}

/** A week of replies in time order. Repeats of a record lie far apart: the worst case for a batch. */
export function* replies(lines: number, records: number): Iterable<Reply> {
  for (let line = 0; line < lines; line++) {
    const record = (line * STRIDE) % records;
    yield {
      time: START + Math.floor((line / lines) * PERIOD_MS),
      client: `192.168.1.${1 + (record % 200)}`,
      name: nameOf(record),
      address: addressOf(record),
    };
  }
}

export function eveLine({ time, client, name, address }: Reply): string {
  const event = {
    timestamp: toIsoTime(time).replace('Z', '000+0000'),
    flow_id: time * 7,
    event_type: 'dns',
    src_ip: client,
    src_port: 1024 + (time % 60_000),
    dest_ip: '192.168.0.53',
    dest_port: 53,
    proto: 'UDP',
    dns: {
      version: 2,
      type: 'answer',
      id: time % 65_536,
      rrname: name,
      rrtype: 'A',
      rcode: 'NOERROR',
      answers: [{ rrname: name, rrtype: 'A', ttl: 300, rdata: address }],
    },
  };
  return `${JSON.stringify(event)}\n`;
}

export function eveLog(lines: number, records: number): Promise<string> {
  return cachedFile(`eve-${lines}-${records}.json`, function* () {
    for (const reply of replies(lines, records)) yield eveLine(reply);
  });
}

/** A data folder with five million DNS sightings from the sensor `suricata`. Work on a copy. */
export function manySightings(): Promise<string> {
  return cached('many-sightings', async (dataDir) => {
    const log = await cachedFile('many-sightings.json', function* () {
      for (let record = 0; record < MANY_RECORDS; record++) {
        const address = record < BUSY_NAMES ? BUSY_ADDRESS : addressOf(record);
        const time = START + ((record * STRIDE * 1000) % (PERIOD_MS * 12));
        yield eveLine({ time, client: '192.168.1.1', name: nameOf(record), address });
      }
    });
    await spoor('import', log, '--no-contacts', '--data', dataDir);
  });
}

/** The same replies as Zeek's dns.log. */
export function zeekLog(lines: number, records: number): Promise<string> {
  return cachedFile(`zeek-${lines}-${records}.log`, function* () {
    const connection = 'ts uid id.orig_h id.orig_p id.resp_h id.resp_p proto trans_id rtt';
    const exchange =
      'query qclass qclass_name qtype qtype_name rcode rcode_name AA TC RD RA Z answers TTLs rejected';
    const tabbed = (line: string): string => `${line.replaceAll(' ', '\t')}\n`;
    yield `#separator \\x09\n${tabbed('#path dns')}${tabbed(`#fields ${connection} ${exchange}`)}`;
    for (const { time, client, name, address } of replies(lines, records)) {
      const ends = `${client} ${1024 + (time % 60_000)} 192.168.0.53 53 udp ${time % 65_536}`;
      const answer = `${name} 1 C_INTERNET 1 A 0 NOERROR F F T T 0 ${address} 300.000000 F`;
      yield tabbed(`${(time / 1000).toFixed(6)} C${time.toString(36)} ${ends} 0.000870 ${answer}`);
    }
  });
}
