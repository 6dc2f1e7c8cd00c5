import { type Random, seededRandom } from './random.ts';
import { campaign, company, daysAgo, office, type StoryHost, suppliers } from './story.ts';

/** One of the office's machines asked for a name, and then connected to what it was told. */
export interface Visit {
  time: number;
  machine: string;
  name: string;
  alias?: string;
  /** None when the name does not exist. */
  addresses: string[];
}

const LOGGED_DAYS = 200;
const BEACON_HOURS = [1, 5, 9, 13, 17, 21];
const SATURDAY = 6;
const SUNDAY = 0;

const everydayHosts: StoryHost[] = [
  ...company.hosts.filter(({ name }) => !/^(?:ns\d|legacy)\./.test(name)),
  ...company.internalHosts,
  ...suppliers.flatMap(({ hosts }) => hosts),
];

function addressesOn(host: StoryHost | undefined, days: number): string[] {
  const stays = host?.stays.filter(({ from, to }) => days <= from && days >= to) ?? [];
  return stays.map(({ address }) => address);
}

function campaignVisit(time: number, days: number, machine: string, name: string): Visit {
  const host = campaign.hosts.find((candidate) => candidate.name === name);
  return { time, machine, name, addresses: addressesOn(host, days) };
}

function everydayVisits(today: number, days: number, random: Random): Visit[] {
  const weekday = new Date(daysAgo(today, days)).getUTCDay();
  const isWeekend = weekday === SATURDAY || weekday === SUNDAY;
  const length = isWeekend ? random.between(0, 4) : random.between(16, 40);
  return Array.from({ length }, () => {
    // Often only the start of the list is in the draw, so that the main sites are the busiest.
    const host = random.pick(everydayHosts.slice(0, random.between(3, everydayHosts.length * 2)));
    return {
      time: daysAgo(today, days, random.between(7 * 3600, 18 * 3600) / 3600),
      machine: random.pick(office.machines),
      name: host.name,
      alias: host.alias,
      addresses: addressesOn(host, days),
    };
  }).filter(({ addresses }) => addresses.length > 0);
}

function campaignVisits(today: number, days: number, random: Random): Visit[] {
  const around = (hour: number): number =>
    daysAgo(today, days, hour + random.between(0, 3000) / 3600);
  const visits = campaign.clicks
    .filter((click) => click.days.includes(days))
    .map(({ machine, name }) => campaignVisit(around(random.between(8, 16)), days, machine, name));

  const { machine, name, since } = campaign.infected;
  if (days >= since) return visits;
  return [
    ...visits,
    ...BEACON_HOURS.map((hour) => campaignVisit(around(hour), days, machine, name)),
    campaignVisit(around(3), days, machine, campaign.deadName),
  ];
}

/** What the office's sensors saw, oldest first, up to yesterday. */
export function officeVisits(today: number): Visit[] {
  const random = seededRandom('office');
  const visits: Visit[] = [];
  for (let days = LOGGED_DAYS; days >= 1; days--) {
    visits.push(...everydayVisits(today, days, random), ...campaignVisits(today, days, random));
  }
  return visits.sort((one, other) => one.time - other.time);
}
