import type { SeedType } from '#contract/terms/inventory.ts';
import { readValue } from '#contract/values/values.ts';
import { type Identity, nameIdentity, ownersDomain } from '#server/modules/inventory/identity.ts';
import { readVersions } from '#server/modules/whois/read.ts';
import { type Key, keyText, keyType, nameKey, textKey } from '#server/records/keys.ts';
import { registrationFieldKey } from '#server/records/registrations/registration-facts.ts';
import type { Registration } from '#server/records/registrations/registration.ts';
import { areaOf, type Survey, visitRows } from './survey.ts';
import { type Anchor, compareKeys } from './territory.ts';

/** Registrations are few, so they are examined together, under this one origin. */
const ORIGIN = 'registrations';
const REGISTERED_TYPES: SeedType[] = ['DOMAIN', 'IP_BLOCK', 'AS'];
const OWNER_ROLES = ['registrant', 'admin', 'tech'] as const;

/** A value that more registrations share than this belongs to a service, not to an owner. */
const MOST_SHARING = { email: 200, organization: 200, nameserver: 5 };
const PRIVACY_SERVICE =
  /privacy|proxy|redact|protect|withheld|masked|anonym|whoisguard|not disclosed|^abuse@|^n\/?a$|^none$/i;
/** Parts of the names of name servers that many unrelated domains share. */
const DNS_HOSTERS = [
  'awsdns',
  'azure-dns',
  'cloudflare',
  'domaincontrol',
  'googledomains',
  'registrar-servers',
  'nsone',
  'akam.net',
  'ultradns',
  'dynect',
  'dnsimple',
  'dnsmadeeasy',
  'digitalocean',
  'linode',
  'gandi',
  'ovh.',
  'hetzner',
  'ui-dns',
  'wixdns',
  'worldnic',
  'name.com',
  'parking',
  'cscdns',
  'markmonitor',
];

const RULE_OF_FIELD = {
  email: 'registrant-email',
  organization: 'registrant-organization',
  nameserver: 'shared-name-server',
} as const;

/** A value in one of our registrations, which others may share. */
interface Lead {
  field: keyof typeof RULE_OF_FIELD;
  text: string;
  parent: Identity<SeedType>;
}

function registeredAsset(key: Key): Identity {
  if (keyType(key) === 'domain') return nameIdentity(key);
  return { type: keyText(key).includes('/') ? 'IP_BLOCK' : 'AS', key };
}

/** Claims the contacts of one of our registrations, and returns what it may share with others. */
function examineOwn({ territory, claims }: Survey, parent: Identity, record: Registration): Lead[] {
  const leads: Lead[] = record.nameServers.map((text) => ({ field: 'nameserver', text, parent }));
  for (const role of OWNER_ROLES) {
    const { email = '', organization } = record.contacts[role] ?? {};
    if (role === 'registrant' && organization && !PRIVACY_SERVICE.test(organization)) {
      leads.push({ field: 'organization', text: organization, parent });
    }
    const value = readValue(email);
    const domain = value?.type === 'email' ? nameKey(value.host) : null;
    const isOwn = domain !== null && territory.ownerOfName(domain) !== null;
    if (!value || !domain || (!isOwn && PRIVACY_SERVICE.test(email))) continue;

    const contact: Identity = { type: 'CONTACT', key: textKey(value.text) };
    claims.add({
      ...contact,
      rule: isOwn ? 'own-contact' : 'outside-contact',
      parent,
      origin: ORIGIN,
    });
    // An outside technical contact is the hoster's, and is in all its customers' records.
    const isWanted = !territory.rejects(contact) && !territory.excludes(contact);
    if (isWanted && (isOwn || role === 'registrant')) {
      leads.push({ field: 'email', text: value.text, parent });
    }
  }
  return leads;
}

async function followLead(survey: Survey, { field, text, parent }: Lead): Promise<void> {
  const { territory, claims } = survey;
  const value = registrationFieldKey(field, text);
  // Our own name servers are followed as hosts.
  const isHosted = DNS_HOSTERS.some((part) => text.includes(part));
  if (field === 'nameserver' && (isHosted || !territory.isStranger(value))) return;

  const sharing = new Set<Key>();
  const rows = {
    side: 'value',
    kinds: ['registration', 'dns'],
    attributes: [field, 'NS'],
  } as const;
  await visitRows(survey, [[value]], rows, ({ subject }) => {
    const isDomain = keyType(subject) === 'domain';
    if (sharing.size > MOST_SHARING[field] || subject === parent.key) return;
    if (!isDomain || (territory.isStranger(subject) && ownersDomain(subject) === subject)) {
      sharing.add(subject);
    }
  });
  if (sharing.size > MOST_SHARING[field]) return;
  if (field === 'nameserver') sharing.delete(ownersDomain(value) ?? value);

  const reason = { rule: RULE_OF_FIELD[field], parent, detail: text, origin: ORIGIN };
  for (const key of sharing) claims.add({ ...registeredAsset(key), ...reason });
}

/** One lead for each value, from a seed if one has it, so that the chain from the seed is short. */
function distinctLeads(leads: readonly Lead[], anchors: readonly Anchor[]): Iterable<Lead> {
  const seeds = new Set(anchors.filter(({ isSeed }) => isSeed).map(({ key }) => key));
  const rank = ({ parent, text }: Lead): string =>
    `${seeds.has(parent.key) ? 0 : 1} ${parent.key} ${text}`;
  const bestLast = leads.toSorted((a, b) => compareKeys(rank(b), rank(a)));
  return new Map(
    bestLast.map((lead) => [`${lead.field} ${registrationFieldKey(lead.field, lead.text)}`, lead]),
  ).values();
}

/** Claims the contacts of our registrations, and what shares a registrant or a name server. */
export async function examineRegistrations(survey: Survey): Promise<void> {
  const { anchors } = survey.territory;
  survey.claims.examined.add(ORIGIN);
  const leads: Lead[] = [];
  for (const parent of anchors) {
    const text = keyText(parent.key);
    if (parent.type === 'CONTACT') leads.push({ field: 'email', text, parent });
    if (parent.type === 'ORGANIZATION') leads.push({ field: 'organization', text, parent });
  }

  const area = areaOf(
    anchors.filter(({ type }) => REGISTERED_TYPES.includes(type)).map(({ key }) => key),
  );
  for (const keys of area) {
    for (const [key, [latest]] of await readVersions(survey, keys)) {
      if (latest) leads.push(...examineOwn(survey, registeredAsset(key), latest));
    }
  }
  await visitRows(survey, area, { side: 'subject', kinds: ['dns'], attributes: ['NS'] }, (row) => {
    leads.push({
      field: 'nameserver',
      text: keyText(row.value),
      parent: nameIdentity(row.subject),
    });
  });

  for (const lead of distinctLeads(leads, anchors)) await followLead(survey, lead);
}
