import type { NotRegistered, WhoisRecord } from '#contract/routes/lookup/whois.ts';
import {
  CONTACT_FIELDS,
  CONTACT_ROLES,
  type ContactField,
  type ContactRole,
} from '#contract/terms/registration.ts';
import { readTime, toDay, toIsoTime } from '#contract/time.ts';
import { toOffsetTime } from '#server/platform/http/wire.ts';
import { foldText } from '#server/records/fold-text.ts';
import { keyText } from '#server/records/keys.ts';
import type { Absence, Version } from './read.ts';

type Compact = NonNullable<WhoisRecord['compact']>;

interface WireStyle {
  compact?: boolean;
}

function compactField({ contacts }: Version, field: ContactField): Compact[ContactField] {
  const byValue = new Map<string, [string, ContactRole[]]>();
  for (const role of CONTACT_ROLES) {
    const value = contacts[role]?.[field];
    // The abuse contact is the registrar's, and clients know no such role.
    if (value === undefined || role === 'abuse') continue;
    const entry = byValue.get(foldText(value)) ?? [value, []];
    entry[1].push(role);
    byValue.set(foldText(value), entry);
  }
  const values = [...byValue.values()];
  return { values, raw: values.map(([value]) => value) };
}

function toCompact(version: Version): Compact {
  const fields = CONTACT_FIELDS.map((field) => [field, compactField(version, field)]);
  return Object.fromEntries(fields) as Compact;
}

export function toWhoisRecord(
  version: Version,
  source: string[],
  style: WireStyle = {},
): WhoisRecord {
  const { registered, updated, expires, contacts } = version;
  const { registrant = {}, admin = {}, tech = {}, billing = {}, abuse = {} } = contacts;
  const wireTime = (time: number): string => (style.compact ? toDay(time) : toOffsetTime(time));
  const wireDate = (date: string | null): string | undefined => {
    const time = readTime(date);
    return time === null ? undefined : wireTime(time);
  };

  return {
    domain: version.range?.first ?? version.name,
    whoisServer: version.whoisServer ?? undefined,
    registrar: version.registrar ?? undefined,
    name: registrant.name ?? 'N/A',
    organization: registrant.organization,
    telephone: registrant.telephone ?? 'N/A',
    contactEmail: registrant.email ?? admin.email ?? tech.email ?? abuse.email,
    registered: wireDate(registered),
    registryUpdatedAt: wireDate(updated),
    expiresAt: wireDate(expires),
    lastLoadedAt: wireTime(version.lastSeen),
    nameServers: version.nameServers,
    registrant,
    admin,
    tech,
    billing,
    abuse,
    zone: {},
    domainStatus: version.statuses.join(',') || undefined,
    rawText: version.rawText,
    compact: style.compact ? toCompact(version) : undefined,
    type: version.type,
    resource: version.name,
    range: version.range,
    label: version.label,
    dates: { registered, updated, expires },
    firstSeen: toIsoTime(version.firstSeen),
    lastSeen: toIsoTime(version.lastSeen),
    source,
    partial: version.partial ?? false,
  };
}

export function toNotRegistered({ key, lastSeen, body }: Absence, source: string[]): NotRegistered {
  return { domain: keyText(key), lastSeen: toIsoTime(lastSeen), source, rawText: body.rawText };
}
