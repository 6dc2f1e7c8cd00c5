import type { CertificateRecord, PartyKey } from '#contract/routes/lookup/certificates.ts';
import { NAME_PARTS, PARTIES } from '#contract/terms/certificates.ts';
import { isoOrNull } from '#server/platform/http/wire.ts';
import { certificateFieldValues } from '#server/records/certificates/certificate-fields.ts';
import { isSelfSigned } from '#server/records/certificates/certificate.ts';
import type { KnownCertificate } from './join.ts';

/** `Jan 05 13:15:00 2019 GMT` */
function toOpenSslTime(time: number): string {
  const [, day, month, year, clock] = new Date(time).toUTCString().split(' ');
  return `${month} ${day} ${clock} ${year} GMT`;
}

function partyFields(certificate: KnownCertificate): Record<PartyKey, string | null> {
  const entries = PARTIES.flatMap((party) => {
    const name = certificate[party];
    return [
      ...NAME_PARTS.map((part) => [party + part, name[part]?.join(', ') ?? null]),
      [`${party}Province`, name.StateOrProvinceName?.join(', ') ?? null],
    ];
  });
  return Object.fromEntries(entries) as Record<PartyKey, string | null>;
}

export function toCertificateRecord(
  certificate: KnownCertificate,
  source: string[],
): CertificateRecord {
  const { id, sha1, sha256, serial, version, notBefore, notAfter } = certificate;
  const fields: CertificateRecord['fields'] = {};
  for (const [field, value] of certificateFieldValues(certificate)) {
    (fields[field] ??= []).push(value);
  }
  return {
    id,
    sha1,
    sha256,
    fingerprint: sha1?.replace(/..(?=.)/g, '$&:') ?? null,
    serialNumber: serial === null ? null : BigInt(`0x${serial}`).toString(),
    sslVersion: version === null ? null : String(version),
    issueDate: notBefore === null ? null : toOpenSslTime(notBefore),
    expirationDate: notAfter === null ? null : toOpenSslTime(notAfter),
    ...partyFields(certificate),
    subjectAlternativeNames: certificate.names,
    firstSeen: certificate.firstSeen,
    lastSeen: certificate.lastSeen,
    notBefore: isoOrNull(notBefore),
    notAfter: isoOrNull(notAfter),
    keyType: certificate.keyType,
    keyBits: certificate.keyBits,
    signatureAlgorithm: certificate.signatureAlgorithm,
    selfSigned: isSelfSigned(certificate),
    precertificate: certificate.isPrecertificate,
    fields,
    source,
  };
}
