import { readTime } from '#contract/time.ts';
import { readAddress } from '#contract/values/addresses.ts';
import { readName } from '#contract/values/names.ts';
import { asNumber, asText, asTexts, isObject } from '#server/lib/json.ts';
import type { Certificate, DistinguishedName } from './certificate.ts';
import { readDistinguishedName } from './distinguished-name.ts';

/** What a tool says about a certificate, in the tool's own spelling. */
export type LooseFields = Partial<Record<keyof Certificate, unknown>>;

const KEY_TYPES: Record<string, string> = { ecdsa: 'ec', 'rsa-pss': 'rsa' };
const COMPACT_TIME = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)Z$/;

function readHex(value: unknown): string | null {
  const hex = asText(value)
    ?.replace(/^0x|[\s:]/g, '')
    .toLowerCase();
  return hex && /^[0-9a-f]+$/.test(hex) ? hex : null;
}

export function readFingerprint(value: unknown, length: 40 | 64): string | null {
  const hex = readHex(value);
  return hex?.length === length ? hex : null;
}

/** Hex with no separators and no leading zeros, which tools keep or drop as they please. */
export function readSerial(value: unknown): string | null {
  return readHex(value)?.replace(/^0+(?=.)/, '') ?? null;
}

function readValidity(value: unknown): number | null {
  // Devices with no clock issue certificates that begin before 1970.
  if (typeof value === 'number') return value < 0 ? Math.max(value, -1e10) * 1000 : readTime(value);
  const text = asText(value) ?? '';
  if (/^-?\d+(?:\.\d+)?(?:e\+\d+)?$/.test(text)) return readValidity(Number(text));
  if (/^[A-Z][a-z]{2} .* GMT$/.test(text)) return Date.parse(text) || null;
  return readTime(text.replace(COMPACT_TIME, '$1-$2-$3T$4:$5:$6Z'));
}

function readParty(value: unknown): DistinguishedName {
  return readDistinguishedName(isObject(value) ? value : (asText(value) ?? ''));
}

function readAlternativeNames(value: unknown): string[] {
  const names = asTexts(value)
    .map((name) => name.trim())
    .map((name) => readAddress(name) ?? readName(name) ?? name);
  return [...new Set(names)].filter((name) => name !== '');
}

const asBoolean = (value: unknown): boolean | null => (typeof value === 'boolean' ? value : null);

/** Null when the fields say nothing that could tell one certificate from another. */
export function certificateFromFields(fields: LooseFields): Certificate | null {
  const keyType = asText(fields.keyType)?.toLowerCase() ?? null;
  const certificate: Certificate = {
    sha1: readFingerprint(fields.sha1, 40),
    sha256: readFingerprint(fields.sha256, 64),
    serial: readSerial(fields.serial),
    version: asNumber(fields.version),
    subject: readParty(fields.subject),
    issuer: readParty(fields.issuer),
    names: readAlternativeNames(fields.names),
    notBefore: readValidity(fields.notBefore),
    notAfter: readValidity(fields.notAfter),
    keyType: keyType && (KEY_TYPES[keyType] ?? keyType),
    keyBits: asNumber(fields.keyBits),
    signatureAlgorithm: asText(fields.signatureAlgorithm),
    isAuthority: asBoolean(fields.isAuthority),
    isPrecertificate: asBoolean(fields.isPrecertificate),
  };
  const { sha1, sha256, serial, subject, names } = certificate;
  const isKnown = sha1 || sha256 || serial || names.length + Object.keys(subject).length > 0;
  return isKnown ? certificate : null;
}
