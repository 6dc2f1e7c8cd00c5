import { toIsoTime } from '#contract/time.ts';
import { readBlock } from '#contract/values/addresses.ts';
import { campaign, company, daysAgo, intrusion, newcomers, suppliers } from './story.ts';

type Holder = Record<string, string>;

/** Times are in days ago. */
interface DemoDomain {
  name: string;
  registrar: string;
  nameServers: string[];
  holder: Holder;
  registered: number;
  expires: number;
  asked: number;
  updated?: number;
  status?: string;
}

const YEAR = 365;
const REDACTED = 'REDACTED FOR PRIVACY';

const COMPANY_HOLDER: Holder = {
  Name: 'Domain Administrator',
  Organization: company.name,
  Street: '12 Harbour Road',
  City: 'Felixstowe',
  Country: 'GB',
  Phone: '+44.1632960100',
  Email: company.email,
};
const HERON_HOLDER: Holder = {
  Name: 'Ardea Cole',
  Organization: campaign.registrant.organisation,
  Street: '4 Reed Lane',
  City: 'Victoria',
  Country: 'SC',
  Phone: '+1.2025550142',
  Email: campaign.registrant.email,
};
const HIDDEN_HOLDER: Holder = { Name: REDACTED, Street: REDACTED, Email: REDACTED, Country: 'SC' };

function whoisText(today: number, domain: DemoDomain): string {
  const time = (days: number): string => toIsoTime(daysAgo(today, days, 10));
  const contact = (role: string): string[] =>
    Object.entries(domain.holder).map(([label, value]) => `${role} ${label}: ${value}`);
  return [
    `Domain Name: ${domain.name}`,
    'Registrar WHOIS Server: whois.registry.example',
    `Updated Date: ${time(domain.updated ?? domain.registered)}`,
    `Creation Date: ${time(domain.registered)}`,
    `Registry Expiry Date: ${time(domain.expires)}`,
    `Registrar: ${domain.registrar}`,
    `Domain Status: ${domain.status ?? 'clientTransferProhibited'}`,
    ...['Registrant', 'Admin', 'Tech'].flatMap(contact),
    ...domain.nameServers.map((server) => `Name Server: ${server}`),
    `>>> Last update of WHOIS database: ${time(domain.asked)} <<<`,
    '',
  ].join('\n');
}

function ownDomains(): DemoDomain[] {
  const { registrar, nameServers } = company;
  const usual = { registrar, nameServers, holder: COMPANY_HOLDER, asked: 2 };
  const main = { ...usual, name: company.domain, registered: 11 * YEAR + 120 };
  return [
    { ...main, expires: 120, updated: 490, asked: 170 },
    { ...main, expires: -245, updated: 130 },
    { ...usual, name: 'larkspur-freight.example', registered: 6 * YEAR + 40, expires: -325 },
    { ...usual, name: 'larkspur-careers.example', registered: YEAR - 21, expires: -21 },
  ];
}

function supplierDomains(): DemoDomain[] {
  return suppliers.map(({ name, domain }, index) => ({
    name: domain,
    registrar: company.registrar,
    nameServers: ['ns1.nimbus-hosting.example', 'ns2.nimbus-hosting.example'],
    holder: { Organization: name, Country: 'GB', Email: `hostmaster@${domain}` },
    registered: (5 + index) * YEAR + 100,
    expires: 100 - YEAR,
    asked: 3,
  }));
}

/** The actor hid the first domain's holder too late, and lost the second to a sinkhole. */
function campaignDomains(): DemoDomain[] {
  const { registrar, nameServers } = campaign;
  const ages = new Map(campaign.hosts.map(({ domain, registered }) => [domain, registered]));
  const changes: Record<string, Partial<DemoDomain>> = {
    'larkspur-login.example': { holder: HIDDEN_HOLDER, updated: 110 },
    'larkspur-invoices.test': {
      holder: { Organization: 'Example Sinkhole Foundation', Email: 'ops@sinkhole.example' },
      nameServers: ['ns1.sinkhole.example', 'ns2.sinkhole.example'],
      status: 'serverUpdateProhibited',
      updated: 70,
    },
  };
  return [...ages].flatMap(([name, registered]) => {
    const times = { registered, expires: registered - YEAR, asked: registered - 2 };
    const first = { name, registrar, nameServers, holder: HERON_HOLDER, ...times };
    return [first, { ...first, asked: 1, ...changes[name] }];
  });
}

/** Of the sites that are new here, only the intruder's is young. */
function newDomains(): DemoDomain[] {
  const sites = [
    { name: intrusion.exfiltration.name, registered: 9 },
    ...newcomers.map(({ name, days }) => ({ name, registered: (days + 2) * YEAR + 50 })),
  ];
  return sites.map(({ name, registered }) => {
    const domain = name.slice(name.indexOf('.') + 1);
    return {
      name: domain,
      registrar: 'Sample Names',
      nameServers: ['ns1.sample-names.example'],
      holder: { Name: REDACTED },
      registered,
      expires: (registered % YEAR) - YEAR,
      asked: 1,
    };
  });
}

function networkReply(today: number, name: string, block: string): object {
  const { first, last } = readBlock(block) ?? {};
  const label = name.replaceAll(' ', '-');
  const card = [
    ['fn', {}, 'text', name],
    ['kind', {}, 'text', 'org'],
    ['email', {}, 'text', `noc@${label.toLowerCase()}.example`],
  ];
  return {
    objectClassName: 'ip network',
    startAddress: first,
    endAddress: last,
    name: label.toUpperCase(),
    status: ['active'],
    port43: 'whois.numbers.example',
    entities: [{ roles: ['registrant'], vcardArray: ['vcard', card] }],
    events: [
      { eventAction: 'registration', eventDate: toIsoTime(daysAgo(today, 4 * YEAR)) },
      { eventAction: 'last update of RDAP database', eventDate: toIsoTime(daysAgo(today, 2)) },
    ],
  };
}

/** WHOIS text for every domain of the story, first as it was and then as it is, and RDAP for its networks. */
function noMatchText(today: number, name: string): string {
  const time = toIsoTime(daysAgo(today, 1, 10));
  return `No match for "${name}".\n>>> Last update of whois database: ${time} <<<\n`;
}

export function registrationFiles(today: number): { name: string; content: string }[] {
  const domains = [...ownDomains(), ...supplierDomains(), ...campaignDomains(), ...newDomains()];
  const textOf = (asked: DemoDomain[]): string =>
    asked.map((domain) => whoisText(today, domain)).join('\n');
  const networks = [
    ...[company, ...suppliers].map(({ name, block }) => networkReply(today, name, block)),
    ...campaign.servers.map(({ network, block }) => networkReply(today, network, block)),
  ];
  return [
    { name: 'whois-earlier.txt', content: textOf(domains.filter(({ asked }) => asked > 3)) },
    { name: 'whois-latest.txt', content: textOf(domains.filter(({ asked }) => asked <= 3)) },
    { name: 'whois-free.txt', content: noMatchText(today, 'larkspur-payroll.example') },
    { name: 'rdap-networks.json', content: JSON.stringify(networks) },
  ];
}
