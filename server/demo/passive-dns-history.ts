import { type Random, seededRandom } from './random.ts';
import { campaign, company, daysAgo, type StoryHost, suppliers } from './story.ts';

interface ZoneRecord {
  rrname: string;
  rrtype: string;
  rdata: string;
  from: number;
  to: number;
}

const HISTORY_DAYS = 900;
const NEIGHBOUR_WORDS = ['amber', 'birch', 'cobalt', 'dune', 'fern', 'garnet', 'hazel', 'ivory'];
const NEIGHBOUR_TRADES = ['bakery', 'cycles', 'dental', 'garden', 'studio', 'travel'];

function record(
  rrname: string,
  rrtype: string,
  rdata: string,
  from = HISTORY_DAYS,
  to = 0,
): ZoneRecord {
  return { rrname, rrtype, rdata, from, to };
}

function hostRecords({ name, alias, stays }: StoryHost): ZoneRecord[] {
  const addresses = stays.map(({ address, from, to }) =>
    record(alias ?? name, address.includes(':') ? 'AAAA' : 'A', address, from, to),
  );
  return alias ? [record(name, 'CNAME', alias), ...addresses] : addresses;
}

function companyRecords(): ZoneRecord[] {
  const { domain, otherDomains, nameServers, hosts, block } = company;
  return [
    ...hosts.flatMap(hostRecords),
    ...[domain, ...otherDomains].flatMap((zone) =>
      nameServers.map((server) => record(zone, 'NS', server)),
    ),
    record(domain, 'MX', `10 mail.${domain}`),
    record(domain, 'SOA', `ns1.${domain} hostmaster.${domain} 41 7200 900 1209600 300`),
    record(domain, 'TXT', `"v=spf1 ip4:${block} -all"`),
    record(`_dmarc.${domain}`, 'TXT', '"v=DMARC1; p=quarantine"', 140),
  ];
}

function campaignRecords(): ZoneRecord[] {
  const registrations = new Map(campaign.hosts.map((host) => [host.domain, host.registered]));
  // Only the office resolver gives the blocking answer. Outside, the name just stops resolving.
  const addresses = campaign.hosts.flatMap(hostRecords).filter(({ rdata }) => rdata !== '0.0.0.0');
  const delegations = [...registrations].flatMap(([domain, registered]) =>
    campaign.nameServers.map((server) => record(domain, 'NS', server, registered)),
  );
  return [...addresses, ...delegations];
}

/** The campaign's first server was cheap shared hosting, so a pivot on it meets innocent sites. */
function neighbourRecords(random: Random): ZoneRecord[] {
  const address = campaign.servers[0]?.address ?? '';
  return NEIGHBOUR_WORDS.flatMap((word) =>
    NEIGHBOUR_TRADES.map((trade) => {
      const from = random.between(60, 700);
      return record(
        `${word}-${trade}.example`,
        'A',
        address,
        from,
        Math.max(0, from - random.between(30, 400)),
      );
    }),
  );
}

/** Records in Common Output Format, as a service outside the company would report them. */
export function passiveDnsHistory(today: number): object[] {
  const random = seededRandom('passive-dns');
  const secondsOn = (days: number, hour: number): number =>
    daysAgo(today, Math.max(days, 1), hour) / 1000;
  return [
    ...companyRecords(),
    ...suppliers.flatMap(({ hosts }) => hosts.flatMap(hostRecords)),
    ...campaignRecords(),
    ...neighbourRecords(random),
  ].map(({ from, to, ...fields }) => ({
    ...fields,
    time_first: secondsOn(from, random.between(60, 400) / 60),
    time_last: secondsOn(to, random.between(1100, 1400) / 60),
    count: (from - to + 1) * random.between(3, 40),
  }));
}
