import type { IndicatorType } from '#contract/terms/intel.ts';
import { isJa4 } from '#contract/values/values.ts';

const TYPES: Record<string, IndicatorType> = {
  domain: 'domain',
  hostname: 'domain',
  ip: 'ip',
  'ip-src': 'ip',
  'ip-dst': 'ip',
  url: 'url',
  uri: 'url',
  email: 'email',
  'email-src': 'email',
  'email-dst': 'email',
  'email-reply-to': 'email',
  'whois-registrant-email': 'whois_email',
  'dns-soa-email': 'soa_email',
  md5: 'hash_md5',
  sha1: 'hash_sha1',
  sha256: 'hash_sha256',
  sha512: 'hash_sha512',
  'x509-fingerprint-sha1': 'certificate_sha1',
  'x509-fingerprint-sha256': 'certificate_sha256',
  'ja3-fingerprint-md5': 'ja3',
  pdb: 'pdb_path',
  as: 'asn',
  other: 'other',
};

interface AttributeParts {
  values: { text: string; type: IndicatorType }[];
  /** The half of a composite that is no indicator, such as `port 443`. */
  context: string[];
}

/** Splits an attribute, such as `domain|ip` or `filename|sha256`, into its indicators. */
export function attributeParts(type: string, value: string): AttributeParts {
  const types = (type === 'malware-sample' ? 'filename|md5' : type).split('|');
  // A file's name may hold a bar itself; the second half never does.
  const bar = value.lastIndexOf('|');
  const texts =
    types.length > 1 && bar >= 0 ? [value.slice(0, bar), value.slice(bar + 1)] : [value];

  const parts: AttributeParts = { values: [], context: [] };
  for (const [index, text] of texts.entries()) {
    const name = types[index] ?? '';
    const known = Object.hasOwn(TYPES, name) ? TYPES[name] : undefined;
    // MISP has no type for JA4, and publishes it as text.
    if (isJa4(text)) parts.values.push({ text, type: 'ja4' });
    else if (known) parts.values.push({ text, type: known });
    else parts.context.push(`${name} ${text}`);
  }
  return parts;
}
