// The forms in which firewalls, resolvers and sensors read a list.
import type { IndicatorType } from '#contract/terms/intel.ts';
import { type ListFormat, RPZ_ZONE } from '#contract/terms/lists.ts';

export interface Served {
  type: IndicatorType;
  value: string;
}

interface Format {
  /** What it holds, unless one type is asked for. */
  types: readonly IndicatorType[];
  /** What else may be asked for. */
  otherTypes?: readonly IndicatorType[];
  head?(revision: number): string;
  /** An entry's lines. Null for one that this form cannot state. */
  write(entry: Served): string | null;
}

const FILE_HASHES = ['hash_md5', 'hash_sha1', 'hash_sha256'] as const;

const ZEEK_TYPES: Partial<Record<IndicatorType, string>> = {
  domain: 'DOMAIN',
  ip: 'ADDR',
  url: 'URL',
  email: 'EMAIL',
  hash_md5: 'FILE_HASH',
  hash_sha1: 'FILE_HASH',
  hash_sha256: 'FILE_HASH',
  certificate_sha1: 'CERT_HASH',
};

/** `*.NAME.ZONE` has to be a name too, or BIND refuses the whole zone. */
const LONGEST_ZONE_NAME = 253 - `*..${RPZ_ZONE}`.length;
/** In a policy zone, a last label such as `rpz-client-ip` is an instruction. */
const ZONE_NAME = /^(?:[\w-]{1,63}\.)*(?!rpz-)[\w-]{1,63}$/;

/** As a request shows it: with no scheme, credentials or fragment. */
function asRequested(url: string): string | null {
  const parsed = URL.parse(url);
  if (!parsed) return null;
  const page = parsed.pathname + parsed.search;
  // Without its fragment, such a URL would stand for the whole site.
  return parsed.hash && page === '/' ? null : parsed.host + page;
}

function policyAddress(value: string): string {
  const isSix = value.includes(':');
  const [address = '', prefix = isSix ? 128 : 32] = value.split('/');
  const parts = address.replace('::', ':zz:').split(/[.:]/).filter(Boolean);
  return `${prefix}.${parts.reverse().join('.')}.rpz-ip`;
}

/** The rules for a name and all beneath it. */
export function policyRules(name: string, target = '.'): string | null {
  if (name.length > LONGEST_ZONE_NAME || !ZONE_NAME.test(name)) return null;
  return `${name} CNAME ${target}\n*.${name} CNAME ${target}`;
}

function zeekLine({ type, value }: Served): string | null {
  const text = type === 'url' ? asRequested(value) : value;
  const kind = type === 'ip' && value.includes('/') ? 'SUBNET' : ZEEK_TYPES[type];
  return text && !/[\s\\]|^#/.test(text) ? `${text}\tIntel::${kind}\tSpoor` : null;
}

/** A dataset holds one type: strings in base64, and hashes and single addresses as they are. */
function suricataLine({ type, value }: Served): string | null {
  if (type === 'ip') return value.includes('/') ? null : value;
  return type === 'domain' ? btoa(value) : value;
}

const plain = ({ value }: Served): string => value;

export const FORMATS: Record<ListFormat, Format> = {
  domains: { types: ['domain'], write: plain },
  addresses: { types: ['ip'], write: plain },
  urls: { types: ['url'], write: ({ value }) => asRequested(value) },
  hashes: {
    types: FILE_HASHES,
    otherTypes: ['hash_sha512', 'certificate_sha1', 'certificate_sha256', 'ja3', 'ja4'],
    write: plain,
  },
  hosts: { types: ['domain'], write: ({ value }) => `0.0.0.0 ${value}` },
  rpz: {
    types: ['domain', 'ip'],
    head: (serial) =>
      `$TTL 60\n@ IN SOA localhost. root.localhost. ${serial} 300 60 2592000 60\n@ IN NS localhost.\n`,
    write: ({ type, value }) =>
      type === 'ip' ? `${policyAddress(value)} CNAME .` : policyRules(value),
  },
  zeek: {
    types: Object.keys(ZEEK_TYPES) as IndicatorType[],
    head: () => '#fields\tindicator\tindicator_type\tmeta.source\n',
    write: zeekLine,
  },
  suricata: {
    types: ['domain'],
    otherTypes: ['ip', 'hash_md5', 'hash_sha256'],
    write: suricataLine,
  },
};
