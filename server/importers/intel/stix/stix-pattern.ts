import type { IndicatorType } from '#contract/terms/intel.ts';

export interface PatternParts {
  /** The values that the pattern says something equals, with the type that its path gives. */
  values: { text: string; type: IndicatorType }[];
  /** Its other comparisons, such as `file:name` or `url:value MATCHES`. */
  unsupported: string[];
  /** No match looks at them, but an analyst does. */
  ports: string[];
}

const STRING = String.raw`'(?:[^'\\]|\\.)*'`;
const COMPARISON = new RegExp(
  String.raw`([a-z][\w-]{0,99}:(?:[\w.*-]|\[[\d*]+\]|${STRING}){1,200})\s*` +
    String.raw`((?:NOT\s*)?(?:[!<>]?=|[<>]|IN|LIKE|MATCHES|ISSUBSET|ISSUPERSET))\s*` +
    String.raw`(\((?:${STRING}|[^')])*\)|[hbt]?${STRING}|[\w.+-]+)`,
  'gi',
);
const LITERAL = new RegExp(`${STRING}|\\d+`, 'g');

const TYPE_OF_PATH: [RegExp, IndicatorType][] = [
  [/^(?:domain-name|hostname|x-opencti-hostname):value$|request_header\.host$/, 'domain'],
  [/^ipv[46]-addr:value$|^(?:network-traffic|domain-name):.*_refs?(?:\[.+\])?\.value$/, 'ip'],
  [/^url:value$/, 'url'],
  [/^email-addr:value$|^email-message:(?:from|sender)_ref\.value$/, 'email'],
  [/^(?:file|artifact):hashes\.md5$/, 'hash_md5'],
  [/^(?:file|artifact):hashes\.sha-?1$/, 'hash_sha1'],
  [/^(?:file|artifact):hashes\.sha-?256$/, 'hash_sha256'],
  [/^(?:file|artifact):hashes\.sha-?512$/, 'hash_sha512'],
  [/^x509-certificate:hashes\.sha-?1$/, 'certificate_sha1'],
  [/^x509-certificate:hashes\.sha-?256$/, 'certificate_sha256'],
  [/^x509-certificate:serial_number$/, 'certificate_serial'],
  [/^autonomous-system:number$/, 'asn'],
  [/ja4(?::value)?$/, 'ja4'],
  [/ja3s?(?::value|_hash)?$/, 'ja3'],
  [/pdb(?:_path)?(?::value)?$/, 'pdb_path'],
  [/^x-spoor-artifact:value$/, 'other'],
];

/** The type of indicator at a path of an observable, such as `file:hashes.'SHA-1'`. */
export function typeOfPath(path: string): IndicatorType | undefined {
  const plain = path.toLowerCase().replaceAll("'", '');
  return TYPE_OF_PATH.find(([pattern]) => pattern.test(plain))?.[1];
}

function unquote(literal: string): string {
  return literal.startsWith("'") ? literal.slice(1, -1).replace(/\\(['\\])/g, '$1') : literal;
}

/**
 * Takes a STIX pattern apart into its comparisons. How they are joined is not kept: each value of
 * a compound pattern becomes an indicator, and a negated one never does.
 */
export function readPattern(pattern: string): PatternParts {
  const parts: PatternParts = { values: [], unsupported: [], ports: [] };
  for (const [, path = '', written = '', operand = ''] of pattern.matchAll(COMPARISON)) {
    // This one only says whether the value beside it is a name or an address.
    if (path.endsWith('_ref.type')) continue;
    const operator = written.toUpperCase();
    const type = typeOfPath(path);
    const texts = (operand.match(LITERAL) ?? []).map(unquote);
    const isWildcard = operator === 'LIKE' && type === 'domain' && /^'%\.[^%]+'$/.test(operand);
    const isPort = /^network-traffic:(?:dst|src)_port$/.test(path);
    if (isPort && ['=', 'IN'].includes(operator)) parts.ports.push(...texts);

    if (isWildcard) parts.values.push({ type, text: unquote(operand).replace('%', '*') });
    else if (!['=', 'IN', 'ISSUBSET'].includes(operator)) {
      parts.unsupported.push(`${path} ${operator}`);
    } else if (type) parts.values.push(...texts.map((text) => ({ type, text })));
    else parts.unsupported.push(path);
  }
  return parts;
}
