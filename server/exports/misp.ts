import { roleTag, type Tlp, typeTag } from '#contract/terms/intel.ts';
import { UNTIL_REVOKED_TAG } from '#contract/terms/lists.ts';
import { toDay, toIsoTime } from '#contract/time.ts';
import { jsonPieces, lazily } from './json-pieces.ts';
import { startOf, type Stay } from './stay.ts';
import {
  type ListedValue,
  stableUuid,
  uuidOfList,
  uuidOfValue,
  type ValueList,
} from './value-list.ts';

export type EventHead = Pick<ValueList, 'id' | 'title' | 'author' | 'createdAt' | 'modifiedAt'>;

const NETWORK = 'Network activity';
const PAYLOAD = 'Payload delivery';

/** MISP refuses an attribute whose category does not admit its type. */
const ATTRIBUTES: Record<ListedValue['type'], [type: string, category: string]> = {
  domain: ['domain', NETWORK],
  ip: ['ip-dst', NETWORK],
  url: ['url', NETWORK],
  email: ['email', NETWORK],
  whois_email: ['whois-registrant-email', 'Attribution'],
  soa_email: ['dns-soa-email', 'Attribution'],
  hash_md5: ['md5', PAYLOAD],
  hash_sha1: ['sha1', PAYLOAD],
  hash_sha256: ['sha256', PAYLOAD],
  hash_sha512: ['sha512', PAYLOAD],
  certificate_sha1: ['x509-fingerprint-sha1', NETWORK],
  certificate_sha256: ['x509-fingerprint-sha256', NETWORK],
  certificate_serial: ['other', 'Other'],
  pdb_path: ['pdb', 'Artifacts dropped'],
  asn: ['AS', NETWORK],
  ja3: ['ja3-fingerprint-md5', NETWORK],
  ja4: ['text', NETWORK],
  cve: ['vulnerability', 'External analysis'],
  other: ['other', 'Other'],
};

const CONTEXT_ONLY = new Set(['other', 'AS', 'vulnerability']);
const OWN_ORGANIZATION_ONLY = '0';
const AS_THE_EVENT = '5';
const UNDEFINED_THREAT_LEVEL = '4';
const ANALYSIS_ONGOING = '1';

const toSeconds = (time: number): string => String(Math.floor(time / 1000));

function toTags(tags: readonly string[], tlp: Tlp | null | undefined): { name: string }[] {
  return [...(tlp ? [`tlp:${tlp}`] : []), ...tags].map((name) => ({ name }));
}

function toAttribute(value: ListedValue, uuid: string, modifiedAt: number): object {
  // A MISP domain cannot hold a wildcard.
  const isWildcard = value.type === 'domain' && value.text.startsWith('*.');
  const [type, category] = ATTRIBUTES[isWildcard ? 'other' : value.type];
  const isBenign = value.verdict === 'non_malicious';
  const role = value.role ?? 'indicator';
  // `to_ids` cannot tell the role of a type that is never flagged, or in an event with no flag set.
  const needsRole = role === 'context' || (CONTEXT_ONLY.has(type) && value.type !== 'cve');
  const marks = [
    ...(isBenign ? ['benign'] : []),
    ...(needsRole ? [roleTag(role)] : []),
    ...(type === 'other' && value.type !== 'other' ? [typeTag(value.type)] : []),
  ];
  return {
    uuid,
    type,
    category,
    value: type === 'AS' ? value.text.replace(/^AS/, '') : value.text,
    comment: value.note,
    to_ids: !CONTEXT_ONLY.has(type) && !isBenign && role === 'indicator',
    distribution: AS_THE_EVENT,
    timestamp: toSeconds(modifiedAt),
    Tag: toTags([...new Set([...value.tags, ...marks])], value.tlp),
  };
}

/** What heads an event, and stands for it in a feed's manifest. */
export function toManifestEntry({ title, author, createdAt, modifiedAt }: EventHead) {
  return {
    info: title,
    date: toDay(createdAt),
    timestamp: toSeconds(modifiedAt ?? createdAt),
    analysis: ANALYSIS_ONGOING,
    threat_level_id: UNDEFINED_THREAT_LEVEL,
    Orgc: { name: author, uuid: stableUuid('organization', author) },
    Tag: [],
  };
}

/** An unpublished MISP event, which goes no further than the organization that imports it. */
export function toMisp(list: ValueList): Iterable<string> {
  const head = toManifestEntry(list);
  const report = {
    uuid: stableUuid(list.id, 'report'),
    name: list.title,
    content: list.description,
    distribution: AS_THE_EVENT,
    timestamp: head.timestamp,
  };
  const event = {
    uuid: uuidOfList(list),
    ...head,
    published: false,
    distribution: OWN_ORGANIZATION_ONLY,
    Tag: toTags(list.tags, list.tlp),
    Attribute: lazily(list.values, (value) =>
      toAttribute(value, uuidOfValue(list, value), Math.max(value.createdAt, list.modifiedAt ?? 0)),
    ),
    EventReport: list.description ? [report] : [],
  };
  return jsonPieces({ Event: event });
}

/** An event of a list's feed. Only attributes are marked, since an event's marking covers all. */
export function toFeedEvent(event: EventHead, stays: Stay[]): object {
  const head = toManifestEntry(event);
  const attributes = stays.map((stay) => {
    const createdAt = startOf(stay);
    const value = {
      text: stay.value,
      type: stay.type,
      tlp: stay.tlp,
      tags: [],
      note: '',
      createdAt,
    };
    return {
      ...toAttribute(value, stay.uuid, stay.position),
      first_seen: toIsoTime(createdAt),
      deleted: stay.hasEnded,
    };
  });
  const publication = { published: true, publish_timestamp: head.timestamp };
  return {
    Event: {
      uuid: event.id,
      ...head,
      ...publication,
      Tag: [{ name: UNTIL_REVOKED_TAG }],
      Attribute: attributes,
    },
  };
}
