import { toIsoTime } from '#contract/time.ts';
import type { DemoFile } from './demo-file.ts';
import { company, daysAgo } from './story.ts';

const CAREERS = 'larkspur-careers.example';

/** Sites that marketing puts up and takes down: a name, its address, and its first and last day. */
export const MICROSITES: [name: string, address: string, from: number, to: number][] = [
  [`apply.${CAREERS}`, '192.0.2.60', 200, 1],
  [`summer-fair.${CAREERS}`, '192.0.2.61', 180, 52],
  [`interns.${CAREERS}`, '192.0.2.61', 140, 36],
  [`drivers.${CAREERS}`, '192.0.2.62', 64, 1],
  [`webinar.${CAREERS}`, '192.0.2.63', 58, 23],
  [`survey.${CAREERS}`, '192.0.2.63', 41, 16],
  [`preview.${CAREERS}`, '192.0.2.64', 27, 16],
  [`graduates.${CAREERS}`, '192.0.2.65', 24, 1],
  [`referrals.${CAREERS}`, '192.0.2.62', 19, 2],
  [`assess.${CAREERS}`, '198.51.100.180', 17, 1],
  [`onboarding.${CAREERS}`, '192.0.2.66', 8, 1],
  [`photos.${CAREERS}`, '192.0.2.66', 8, 1],
  [`apprentices.${CAREERS}`, '192.0.2.67', 3, 1],
  ['larkspur-open-day.example', '192.0.2.70', 15, 1],
];

/** Domains that nobody told security about: a name, its holder, its name server and its age in days. */
const STRAY_DOMAINS: [string, Record<string, string>, string, number][] = [
  [
    'larkspur-tracking.example',
    { Organization: company.name, Email: company.email },
    'ns1.tracking-dns.example',
    21,
  ],
  [
    'larkspur-customs.example',
    { Organization: company.name, Email: 'j.reed@mail.example' },
    'ns1.customs-dns.example',
    6,
  ],
  [
    'harbour-road-haulage.example',
    { Organization: 'Harbour Road Haulage' },
    'ns1.larkspur.example',
    47,
  ],
  [
    'larkspur-staff-club.example',
    { Organization: 'Larkspur Staff Club' },
    'ns2.larkspur.example',
    26,
  ],
];

/** What gives the inventory a review queue, and a history of comings and goings. */
export function inventoryFiles(today: number): DemoFile[] {
  const seconds = (days: number): number => daysAgo(today, days, 9) / 1000;
  const answers = MICROSITES.map(([rrname, rdata, from, to]) =>
    JSON.stringify({
      rrname,
      rrtype: 'A',
      rdata,
      time_first: seconds(from),
      time_last: seconds(to),
      count: (from - to) * 12,
    }),
  );
  const records = STRAY_DOMAINS.map(([name, holder, nameServer, age]) =>
    [
      `Domain Name: ${name}`,
      `Creation Date: ${toIsoTime(daysAgo(today, age + 1, 10))}`,
      `Registry Expiry Date: ${toIsoTime(daysAgo(today, age - 364, 10))}`,
      `Registrar: ${company.registrar}`,
      ...Object.entries(holder).map(([label, value]) => `Registrant ${label}: ${value}`),
      `Name Server: ${nameServer}`,
      `>>> Last update of WHOIS database: ${toIsoTime(daysAgo(today, age, 10))} <<<\n`,
    ].join('\n'),
  );
  return [
    { name: 'microsites.cof.json', content: `${answers.join('\n')}\n` },
    { name: 'whois-strays.txt', content: records.join('\n') },
  ];
}
