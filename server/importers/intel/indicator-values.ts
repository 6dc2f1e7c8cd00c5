import type { IndicatorType } from '#contract/terms/intel.ts';
import { INDICATOR_LABELS } from '#contract/terms/intel.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { hostOrSelf, isJa4, readValue, type Value } from '#contract/values/values.ts';
import type { IndicatorRecord, TypedValue } from '#server/records/intel.ts';
import { Rejection } from '#server/records/sink.ts';
import { partsOfDashedRange, refuseWideBlocks } from './ranges.ts';

/** Some values are context whatever their file says of them. */
export type ReadValue = TypedValue & Pick<IndicatorRecord, 'context'>;

const MAX_VALUE_LENGTH = 8192;
/** Spares most addresses the slow look at their range. */
const MAY_BE_LOCAL = /^(?:0|10|100|127|169|172|192|2[2-5]\d)\.|^(?:f[c-f]..|):/;

function isLocal(value: Value): boolean {
  if (!MAY_BE_LOCAL.test(value.type === 'url' ? value.host : value.text)) return false;
  const host = value.type === 'url' ? hostOrSelf(value) : value;
  if (host.type === 'ip') return addressScope(host.text) !== 'public';
  return (
    host.type === 'cidr' && [host.first, host.last].every((end) => addressScope(end) !== 'public')
  );
}

function typeOf(value: Value, claimed?: IndicatorType): IndicatorType | null {
  switch (value.type) {
    case 'cve':
      return null;
    case 'cidr':
      return 'ip';
    case 'email':
      return claimed === 'whois_email' || claimed === 'soa_email' ? claimed : 'email';
    case 'hash': {
      const { algorithm } = value;
      if (algorithm === 'ja4') return algorithm;
      if (claimed === 'ja3' && algorithm === 'md5') return claimed;
      const canBeCertificate = algorithm === 'sha1' || algorithm === 'sha256';
      const isCertificate = canBeCertificate && claimed?.startsWith('certificate');
      return isCertificate ? `certificate_${algorithm}` : `hash_${algorithm}`;
    }
    default:
      return value.type;
  }
}

/** A value as an indicator. Its shape decides the type, since publishers often mislabel it. */
export function toIndicator(value: Value, claimed?: IndicatorType): ReadValue | null {
  const type = typeOf(value, claimed);
  if (type === null || (value.type === 'domain' && !value.text.includes('.'))) return null;
  const text = value.type === 'cidr' && value.first === value.last ? value.first : value.text;
  return isLocal(value) ? { type, value: text, context: 'private' } : { type, value: text };
}

export function readIndicator(text: string, claimed?: IndicatorType): ReadValue | null {
  const trimmed = text.trim();
  if (trimmed === '' || trimmed.length > MAX_VALUE_LENGTH) return null;
  if (claimed === 'other' && isJa4(trimmed)) return readIndicator(trimmed);
  if (claimed === 'pdb_path' || claimed === 'other') return { type: claimed, value: trimmed };
  if (claimed === 'certificate_serial') return { type: claimed, value: trimmed.toLowerCase() };
  if (/^(?:[a-z]:|\\)\\.*\.pdb$/i.test(trimmed)) return { type: 'pdb_path', value: trimmed };

  const isBareAsNumber = claimed === 'asn' && /^\d+$/.test(trimmed);
  const value = readValue(isBareAsNumber ? `AS${trimmed}` : trimmed);
  return value && toIndicator(value, claimed);
}

/** The same, but a text that is no indicator rejects its entry. */
export function requireIndicator(text: string, claimed?: IndicatorType): ReadValue {
  const indicator = readIndicator(text, claimed);
  if (!indicator) {
    const expected = claimed ? INDICATOR_LABELS[claimed] : 'indicator';
    throw new Rejection(`not a valid ${expected}: ${JSON.stringify(text.slice(0, 80))}`);
  }
  refuseWideBlocks([indicator]);
  return indicator;
}

/** The same for a field that may also hold a range, which takes several blocks. */
export function requireIndicators(text: string, claimed?: IndicatorType): ReadValue[] {
  const parts = partsOfDashedRange(text);
  return (parts.length > 0 ? parts : [text]).map((part) => requireIndicator(part, claimed));
}

export function cvesIn(text: string): string[] {
  return [...new Set(text.toUpperCase().match(/\bCVE-\d{4}-\d{4,}\b/g))];
}

export function webLinks(texts: readonly (string | null)[]): string[] {
  const links = texts.flatMap((text) => (text && /^https?:\/\/\S+$/i.test(text) ? text : []));
  return [...new Set(links)];
}
