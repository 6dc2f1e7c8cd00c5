import { X509Certificate } from 'node:crypto';
import { certificateFromFields } from '#server/records/certificates/certificate-from-fields.ts';
import type { Certificate } from '#server/records/certificates/certificate.ts';
import { readDerDetails } from './der.ts';

// Node writes a name as a JSON string where it holds a comma or a quote.
const ALTERNATIVE_NAME = /(?:^|, )([\w ]+):("(?:[^"\\]|\\.)*"|[^,]*)/g;
const KEPT_NAME_TYPES = new Set(['DNS', 'IP Address', 'email']);

function alternativeNames(list = ''): unknown[] {
  return [...list.matchAll(ALTERNATIVE_NAME)]
    .filter(([, type = '']) => KEPT_NAME_TYPES.has(type))
    .map(([, , name = '']): unknown => (name.startsWith('"') ? JSON.parse(name) : name));
}

function keyTypeOf(parsed: X509Certificate): string | undefined {
  try {
    return parsed.publicKey.asymmetricKeyType;
  } catch {
    // A key of a kind that OpenSSL lacks leaves the rest of the certificate readable.
    return undefined;
  }
}

function decodePem(text: string): Buffer {
  const body = /-----BEGIN [^-]+-----([^-]*)/.exec(text)?.[1] ?? text;
  return Buffer.from(body.replace(/\\[rn]/g, ''), 'base64');
}

/** Reads DER bytes, or the first block of PEM, or bare base64. Null if it is no certificate. */
export function parseCertificate(input: string | Uint8Array): Certificate | null {
  try {
    const parsed = new X509Certificate(typeof input === 'string' ? decodePem(input) : input);
    const { subject, issuer, bits } = parsed.toLegacyObject();
    return certificateFromFields({
      ...readDerDetails(parsed.raw),
      sha1: parsed.fingerprint,
      sha256: parsed.fingerprint256,
      serial: parsed.serialNumber,
      subject,
      issuer,
      names: alternativeNames(parsed.subjectAltName),
      notBefore: parsed.validFrom,
      notAfter: parsed.validTo,
      keyType: keyTypeOf(parsed),
      keyBits: bits,
      isAuthority: parsed.ca,
    });
  } catch {
    return null;
  }
}
