import type { IndicatorType, Tlp } from '#contract/terms/intel.ts';
import { UNTIL_REVOKED_TAG } from '#contract/terms/lists.ts';
import { toIsoTime } from '#contract/time.ts';
import { jsonPieces, lazily } from './json-pieces.ts';
import { startOf, type Stay } from './stay.ts';
import {
  type ListedValue,
  markingsIn,
  stableUuid,
  tlpOf,
  uuidOfList,
  uuidOfValue,
  type ValueList,
} from './value-list.ts';

type StixObject = { id: string } & Record<string, unknown>;

/** STIX predefines all but the strict amber, so a bundle need not hold them. */
const TLP_MARKINGS: Record<Tlp, string> = {
  clear: '613f2e26-407d-48c7-9eca-b8e91df99dc9',
  green: '34098fce-860f-48ae-8e50-ebd3cc5e41da',
  amber: 'f88d31f6-486f-44da-b317-01333bde0b82',
  'amber+strict': '939a9414-2ddd-4d32-a0cd-375ea402b003',
  red: '5e57c739-391a-4eb3-b6be-7d15ca92d5ed',
};

/** As OASIS publishes it, in the extension for TLP 2.0. */
export const STRICT_AMBER = {
  type: 'marking-definition',
  spec_version: '2.1',
  id: `marking-definition--${TLP_MARKINGS['amber+strict']}`,
  created: '2022-10-01T00:00:00.000Z',
  name: 'TLP:AMBER+STRICT',
  extensions: {
    'extension-definition--60a3c5c5-0d10-413e-aab3-9e08dde9e88d': {
      extension_type: 'property-extension',
      tlp_2_0: 'amber+strict',
    },
  },
};

const PATHS: Record<IndicatorType, string> = {
  domain: 'domain-name:value',
  ip: 'ipv4-addr:value',
  url: 'url:value',
  email: 'email-addr:value',
  whois_email: 'email-addr:value',
  soa_email: 'email-addr:value',
  hash_md5: 'file:hashes.MD5',
  hash_sha1: "file:hashes.'SHA-1'",
  hash_sha256: "file:hashes.'SHA-256'",
  hash_sha512: "file:hashes.'SHA-512'",
  certificate_sha1: "x509-certificate:hashes.'SHA-1'",
  certificate_sha256: "x509-certificate:hashes.'SHA-256'",
  certificate_serial: 'x509-certificate:serial_number',
  asn: 'autonomous-system:number',
  pdb_path: 'x-spoor-artifact:value',
  ja3: 'x-spoor-artifact:value',
  ja4: 'x-spoor-artifact:value',
  other: 'x-spoor-artifact:value',
};

/** Their path alone would be read back as another type. */
const UNNAMED_TYPES = new Set(['whois_email', 'soa_email', 'pdb_path', 'ja3', 'ja4']);

const INDICATOR_TYPES = {
  malicious: 'malicious-activity',
  suspicious: 'anomalous-activity',
  non_malicious: 'benign',
  '': 'unknown',
};

const quote = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

function pathOf(type: IndicatorType, text: string): string {
  return type === 'ip' && text.includes(':') ? 'ipv6-addr:value' : PATHS[type];
}

function patternOf(type: IndicatorType, text: string): string {
  if (type === 'asn') return `[${PATHS.asn} = ${text.replace(/^AS/, '')}]`;
  if (type === 'domain' && text.startsWith('*.')) {
    return `[${PATHS.domain} LIKE ${quote(text.replace('*', '%'))}]`;
  }
  return `[${pathOf(type, text)} = ${quote(text)}]`;
}

// STIX forbids empty lists, and JSON leaves out what is undefined.
const unlessEmpty = <Item extends { length: number }>(item: Item): Item | undefined =>
  item.length > 0 ? item : undefined;

function header(type: string, uuid: string, created: number, modified = created): StixObject {
  return {
    type,
    spec_version: '2.1',
    id: `${type}--${uuid}`,
    created: toIsoTime(created),
    modified: toIsoTime(Math.max(created, modified)),
  };
}

function marked(tlp: Tlp | null | undefined): { object_marking_refs?: string[] } {
  return tlp ? { object_marking_refs: [`marking-definition--${TLP_MARKINGS[tlp]}`] } : {};
}

/** The schema of a `domain-name` or a `url` refuses wildcards and what RFC 3986 does not allow. */
function fitsObservable(type: IndicatorType, text: string): boolean {
  if (type === 'domain') return !/[*_]/.test(text);
  return type !== 'url' || !/[^\w\-.~:/?#@!$&'()*+,;=%]|%(?![\da-f]{2})|#.*#/i.test(text);
}

/** Context is a bare observable, which no receiver takes for something to detect. */
function toObservable(list: ValueList, value: ListedValue, type: IndicatorType): StixObject {
  const fits = fitsObservable(type, value.text);
  const path = fits ? pathOf(type, value.text) : PATHS.other;
  const [stixType = '', field = ''] = path.replaceAll("'", '').split(':');
  const [property = '', algorithm] = field.split('.');
  const content = type === 'asn' ? Number(value.text.replace(/^AS/, '')) : value.text;
  return {
    type: stixType,
    spec_version: '2.1',
    id: `${stixType}--${uuidOfValue(list, value)}`,
    [property]: algorithm ? { [algorithm]: content } : content,
    ...marked(tlpOf(list, value)),
    x_spoor_role: 'context',
    x_spoor_note: unlessEmpty(value.note),
    x_spoor_type: UNNAMED_TYPES.has(type) || !fits ? type : undefined,
  };
}

function detection(type: IndicatorType, text: string, validFrom: number): object {
  return {
    pattern: patternOf(type, text),
    pattern_type: 'stix',
    valid_from: toIsoTime(validFrom),
    x_spoor_type: UNNAMED_TYPES.has(type) ? type : undefined,
  };
}

function toObject(list: ValueList, value: ListedValue, author: string): StixObject {
  const { type, text, createdAt } = value;
  if (value.role === 'context' && type !== 'cve') return toObservable(list, value, type);

  const stixType = type === 'cve' ? 'vulnerability' : 'indicator';
  const common = {
    ...header(stixType, uuidOfValue(list, value), createdAt, list.modifiedAt),
    created_by_ref: author,
    name: text,
    description: unlessEmpty(value.note),
    labels: unlessEmpty(value.tags),
    ...marked(tlpOf(list, value)),
  };
  if (type === 'cve') {
    return { ...common, external_references: [{ source_name: 'cve', external_id: text }] };
  }
  return {
    ...common,
    indicator_types: [INDICATOR_TYPES[value.verdict ?? '']],
    ...detection(type, text, createdAt),
  };
}

/** A list's entry in its TAXII collection, revoked once it has left the list. */
export function toListedIndicator(stay: Stay): StixObject {
  const { type, value, validUntil } = stay;
  const start = startOf(stay);
  return {
    ...header('indicator', stay.uuid, stay.enteredAt, stay.position),
    name: value,
    ...marked(stay.tlp),
    indicator_types: [INDICATOR_TYPES.malicious],
    ...detection(type, value, start),
    labels: [UNTIL_REVOKED_TAG],
    // STIX wants it later than the start.
    valid_until: validUntil ? toIsoTime(Math.max(validUntil, start + 1)) : undefined,
    revoked: stay.hasEnded || undefined,
  };
}

/** A STIX 2.1 bundle: the author, a report, and an indicator, observable or vulnerability for each value. */
export function toStix(list: ValueList): Iterable<string> {
  const author = {
    ...header('identity', stableUuid(list.id, list.author), list.createdAt),
    name: list.author,
    identity_class: 'organization',
  };
  const refs = lazily(list.values, (value) => toObject(list, value, author.id).id);
  const report = {
    ...header('report', uuidOfList(list), list.createdAt, list.modifiedAt),
    created_by_ref: author.id,
    name: list.title,
    description: unlessEmpty(list.description),
    report_types: ['threat-report'],
    published: toIsoTime(list.createdAt),
    labels: unlessEmpty(list.tags),
    ...marked(list.tlp),
    object_refs: list.values.length > 0 ? refs : [author.id],
  };

  function* objects(): Iterable<StixObject> {
    yield* [author, report];
    for (const value of list.values) yield toObject(list, value, author.id);
    if (markingsIn(list).has('amber+strict')) yield STRICT_AMBER;
  }
  const id = `bundle--${stableUuid(list.id, 'bundle')}`;
  return jsonPieces({ type: 'bundle', id, objects: objects() });
}
