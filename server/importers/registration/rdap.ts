import type { ContactRole } from '#contract/terms/registration.ts';
import { readTime } from '#contract/time.ts';
import { readName } from '#contract/values/names.ts';
import type { EntryImporter } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys } from '#server/importers/json.ts';
import { asNumber, asObjects, asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import { sendReply } from '#server/records/registrations/registration-facts.ts';
import {
  asSubject,
  domainSubject,
  networkSubject,
  regionalRegistry,
  type Subject,
} from '#server/records/registrations/registration-subject.ts';
import {
  NO_RECORD,
  type Registration,
  type RegistryReply,
} from '#server/records/registrations/registration.ts';
import { tidyContacts } from './contact.ts';
import { readRegistryDate } from './registry-date.ts';
import { readVcard } from './vcard.ts';

const ROLE_NAMES: [ContactRole, string][] = [
  ['registrant', 'registrant'],
  ['admin', 'administrative'],
  ['tech', 'technical'],
  ['billing', 'billing'],
  ['abuse', 'abuse'],
];

function subjectOf(reply: JsonObject): Subject | null {
  const { startAddress, endAddress, startAutnum, ldhName, unicodeName, objectClassName } = reply;
  if (startAddress) return networkSubject(`${asText(startAddress)} - ${asText(endAddress)}`);
  if (objectClassName === 'autnum') return asSubject(asText(startAutnum ?? reply.handle) ?? '');
  return objectClassName === 'nameserver'
    ? null
    : domainSubject(asText(ldhName ?? unicodeName) ?? '');
}

const hasRole = (entity: JsonObject, role: string): boolean => asTexts(entity.roles).includes(role);

function contactsOf(reply: JsonObject): Registration['contacts'] {
  const direct = asObjects(reply.entities);
  // ARIN nests a holder's contacts inside it. Of a registrar's own, only abuse concerns the domain.
  const nested = direct.flatMap((parent) =>
    asObjects(parent.entities).filter(
      (entity) => !hasRole(parent, 'registrar') || hasRole(entity, 'abuse'),
    ),
  );
  const contacts: Registration['contacts'] = {};
  for (const [role, roleName] of ROLE_NAMES) {
    const cards = [...direct, ...nested]
      .filter((entity) => hasRole(entity, roleName))
      .map((entity) => readVcard(entity.vcardArray))
      .filter((card) => Object.keys(card).length > 0);
    // RIPE lists maintainers as registrants too, beside the organization.
    const holder = role === 'registrant' ? cards.find((card) => card.organization) : undefined;
    contacts[role] = holder ?? cards[0];
  }
  const country = asText(reply.country);
  if (country) contacts.registrant = { country, ...contacts.registrant };
  return tidyContacts(contacts);
}

function registrarOf(reply: JsonObject): string | null {
  const registrar = asObjects(reply.entities).find((entity) => hasRole(entity, 'registrar'));
  const card = readVcard(registrar?.vcardArray);
  return card.organization ?? card.name ?? asText(registrar?.handle);
}

function eventDate(reply: JsonObject, action: string): string | null {
  const event = asObjects(reply.events).find(
    ({ eventAction }) => asText(eventAction)?.toLowerCase() === action,
  );
  return readRegistryDate(asText(event?.eventDate) ?? '');
}

function refusal(reply: JsonObject): RegistryReply {
  const code = asNumber(reply.errorCode);
  if (code === 404) return NO_RECORD;
  if (code === 429) {
    return { outcome: 'throttled', reason: 'the registry refused: too many queries' };
  }
  const reason =
    code === null
      ? 'not the RDAP record of a domain, a network or an AS'
      : `the registry answered with error ${code}`;
  return { outcome: 'unreadable', reason };
}

/** Reads an RDAP reply (RFC 9083) about a domain, a network or an AS. */
export function readRdap(reply: JsonObject): RegistryReply {
  const subject = reply.errorCode === undefined ? subjectOf(reply) : null;
  if (!subject) return refusal(reply);

  const nameServers = asObjects(reply.nameservers).flatMap(
    (server) => readName(asText(server.ldhName ?? server.unicodeName) ?? '') ?? [],
  );
  const registration: Registration = {
    ...subject,
    label: subject.type === 'domain' ? null : asText(reply.name),
    registrar:
      subject.type === 'domain' ? registrarOf(reply) : regionalRegistry(asText(reply.port43)),
    whoisServer: asText(reply.port43),
    registered: eventDate(reply, 'registration'),
    updated: eventDate(reply, 'last changed'),
    expires: eventDate(reply, 'expiration') ?? eventDate(reply, 'registrar expiration'),
    statuses: asTexts(reply.status),
    nameServers: [...new Set(nameServers)].sort(),
    contacts: contactsOf(reply),
    rawText: JSON.stringify(reply, null, 2),
  };
  const time = readTime(eventDate(reply, 'last update of rdap database'));
  return { outcome: 'found', registration, time };
}

export const rdap: EntryImporter = {
  name: 'rdap',
  label: 'RDAP reply',
  howTo: 'Run `curl -L https://rdap.org/domain/example.com > example.com.json`.',
  source: { name: 'rdap', kind: 'provider' },
  reads: 'entries',
  detect: (head) => headHasKeys(head, 'rdapConformance') || headHasKeys(head, 'objectClassName'),
  entries: (file, sink) =>
    jsonEntries(file, sink, (reply) => sendReply(sink, readRdap(reply), file.name)),
};
