import { createHash } from 'node:crypto';
import type { ContactRole } from '#contract/terms/registration.ts';
import { readTime } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import { unicodeName } from '#contract/values/names.ts';
import type { Current, Version } from '#server/modules/whois/read.ts';
import { keyText } from '#server/records/keys.ts';
import type { Contact } from '#server/records/registrations/registration.ts';
import { valuesOver } from './wire.ts';

const ROLES: [prefix: string, ContactRole][] = [
  ['registrant', 'registrant'],
  ['admin', 'admin'],
  ['technical', 'tech'],
];

export type AssetVersion = Version & { noRecord?: true };

/** Newest first. A domain that is not registered has an empty version, so no old value is current. */
export function versionsUpToNow(current: Current): AssetVersion[] {
  if (current.state === 'registered') return [...current.versions, ...current.ended];
  const { key, source, firstSeen, lastSeen, body } = current.absence;
  const empty: AssetVersion = {
    type: 'domain',
    name: keyText(key),
    range: null,
    label: null,
    registrar: null,
    whoisServer: null,
    registered: null,
    updated: null,
    expires: null,
    statuses: [],
    nameServers: [],
    contacts: {},
    rawText: body.rawText,
    sources: [source],
    firstSeen,
    lastSeen,
    noRecord: true,
  };
  return [empty, ...current.ended];
}

/** The timed fields that domains, blocks and AS numbers take from their registration's versions. */
export function registrationFields(versions: readonly Version[]): Record<string, unknown> {
  const ofContacts = ROLES.flatMap(([prefix, role]) => [
    [`${prefix}Contacts`, valuesOver(versions, ({ contacts }) => contacts[role]?.email)],
    [`${prefix}Names`, valuesOver(versions, ({ contacts }) => contacts[role]?.name)],
    [`${prefix}Orgs`, valuesOver(versions, ({ contacts }) => contacts[role]?.organization)],
    [`${prefix}Phones`, valuesOver(versions, ({ contacts }) => contacts[role]?.telephone)],
  ]);
  return {
    ...Object.fromEntries(ofContacts),
    registrarNames: valuesOver(versions, ({ registrar }) => registrar),
    registrarCreatedAt: valuesOver(versions, ({ registered }) => readTime(registered)),
    registrarUpdatedAt: valuesOver(versions, ({ updated }) => readTime(updated)),
    detailedFromWhoisAt: versions[0]?.lastSeen ?? 0,
  };
}

function toWhoisContact(contact: Contact = {}): Record<string, unknown> {
  const {
    email = '',
    name = '',
    organization = '',
    street = '',
    city = '',
    state = '',
    country = '',
    fax = '',
  } = contact;
  const { postalCode: zip = '', telephone: phone = '' } = contact;
  const address = [street, city, state, zip, country].filter(Boolean).join('\n');
  return {
    id: 0,
    whoisContactID: 0,
    email,
    name,
    organization,
    street,
    city,
    state,
    zip,
    country,
    phone,
    fax,
    address,
  };
}

/** A domain's latest registration, as the inventory's clients read it. */
export function toWhois(version: AssetVersion): Record<string, unknown> {
  const { name, contacts, firstSeen, lastSeen, noRecord = false } = version;
  const everyone = Object.values(contacts);
  const distinct = (field: keyof Contact): string[] => [
    ...new Set(everyone.flatMap((each) => each[field] ?? [])),
  ];
  const expires = readTime(version.expires);
  return {
    id: 0,
    whoisID: 0,
    status: 'ACTIVE',
    createdAt: firstSeen,
    updatedAt: lastSeen,
    auditCreatedAt: firstSeen,
    auditUpdatedAt: lastSeen,
    domain: name,
    domainMd5: createHash('md5').update(name).digest('hex'),
    domainUnicode: unicodeName(name) ?? name,
    tld: splitName(name).suffix,
    nameservers: version.nameServers,
    whoisServer: version.whoisServer ?? '',
    registrarIanaID: 0,
    registrarName: version.registrar ?? '',
    registrarEmail: contacts.abuse?.email ?? '',
    registrarCreatedAt: readTime(version.registered),
    registrarUpdatedAt: readTime(version.updated),
    registrarExpiresAt: expires,
    registrant: toWhoisContact(contacts.registrant),
    admin: toWhoisContact(contacts.admin),
    technical: toWhoisContact(contacts.tech),
    billing: toWhoisContact(contacts.billing),
    zone: toWhoisContact(),
    contacts: everyone.map(toWhoisContact),
    contactEmails: distinct('email'),
    contactNames: distinct('name'),
    contactOrganizations: distinct('organization'),
    contactCountries: distinct('country'),
    domainStatus: version.statuses.join(','),
    expired: expires !== null && expires < Date.now(),
    noRecord,
    domainAvailable: noRecord,
    registrarParseCode: 0,
    compositeParseCode: 0,
    raw: version.rawText,
  };
}
