import type { IndicatorType } from '#contract/terms/intel.ts';
import { INDICATOR_LABELS } from '#contract/terms/intel.ts';
import { readValue, type Value } from '#contract/values/values.ts';
import type { TypedValue } from '#server/records/intel.ts';
import { Rejection } from '#server/records/sink.ts';

const MAX_VALUE_LENGTH = 8192;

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
      const canBeCertificate = algorithm === 'sha1' || algorithm === 'sha256';
      const isCertificate = canBeCertificate && claimed?.startsWith('certificate');
      return isCertificate ? `certificate_${algorithm}` : `hash_${algorithm}`;
    }
    default:
      return value.type;
  }
}

/** A value as an indicator. Its shape decides the type, since publishers often mislabel it. */
export function toIndicator(value: Value, claimed?: IndicatorType): TypedValue | null {
  const type = typeOf(value, claimed);
  if (type === null || (value.type === 'domain' && !value.text.includes('.'))) return null;
  if (value.type === 'cidr' && value.first === value.last) return { type, value: value.first };
  return { type, value: value.text };
}

export function readIndicator(text: string, claimed?: IndicatorType): TypedValue | null {
  const trimmed = text.trim();
  if (trimmed === '' || trimmed.length > MAX_VALUE_LENGTH) return null;
  if (claimed === 'pdb_path' || claimed === 'other') return { type: claimed, value: trimmed };
  if (claimed === 'certificate_serial') return { type: claimed, value: trimmed.toLowerCase() };
  if (/^(?:[a-z]:|\\)\\.*\.pdb$/i.test(trimmed)) return { type: 'pdb_path', value: trimmed };

  const isBareAsNumber = claimed === 'asn' && /^\d+$/.test(trimmed);
  const value = readValue(isBareAsNumber ? `AS${trimmed}` : trimmed);
  return value && toIndicator(value, claimed);
}

/** The same, but a text that is no indicator rejects its entry. */
export function requireIndicator(text: string, claimed?: IndicatorType): TypedValue {
  const indicator = readIndicator(text, claimed);
  if (indicator) return indicator;
  const expected = claimed ? INDICATOR_LABELS[claimed] : 'indicator';
  throw new Rejection(`not a valid ${expected}: ${JSON.stringify(text.slice(0, 80))}`);
}

export function cvesIn(text: string): string[] {
  return [...new Set(text.toUpperCase().match(/\bCVE-\d{4}-\d{4,}\b/g))];
}

export function webLinks(texts: readonly (string | null)[]): string[] {
  const links = texts.flatMap((text) => (text && /^https?:\/\/\S+$/i.test(text) ? text : []));
  return [...new Set(links)];
}
