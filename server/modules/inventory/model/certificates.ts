import type { NamePart } from '#contract/terms/certificates.ts';
import type { KnownCertificate } from '#server/modules/certificates/join.ts';
import { presentedBy } from '#server/modules/certificates/presentations.ts';
import { type DistinguishedName, isSelfSigned } from '#server/records/certificates/certificate.ts';
import type { Key, KeyRange } from '#server/records/keys.ts';
import type { View } from '#server/store/sources/view.ts';
import { spanOf, type Timed, withTimes } from './wire.ts';

const MOST_PRESENTATIONS = 1000;

const PARTS: [string, NamePart][] = [
  ['common name', 'CommonName'],
  ['organization', 'OrganizationName'],
  ['unit', 'OrganizationUnitName'],
  ['country', 'Country'],
  ['state', 'StateOrProvinceName'],
  ['locale', 'LocalityName'],
];

interface CertificateFields {
  [field: string]: unknown;
  id: string;
  sha1: string | null;
  subject: Record<string, string>;
  issuer: Record<string, string>;
  subjectAlternativeNames: string[];
  notBefore: number | null;
  notAfter: number | null;
}

function toParty(name: DistinguishedName): Record<string, string> {
  return Object.fromEntries(PARTS.map(([field, part]) => [field, name[part]?.join(', ') ?? '']));
}

export function certificateFields(certificate: KnownCertificate): CertificateFields {
  const { sha1, notBefore, notAfter } = certificate;
  return {
    id: sha1 ?? certificate.id,
    sha1,
    serialNumber: certificate.serial,
    subject: toParty(certificate.subject),
    issuer: toParty(certificate.issuer),
    subjectAlternativeNames: certificate.names,
    issuerAlternativeNames: [],
    notBefore,
    notAfter,
    keySize: certificate.keyBits ?? 0,
    version: certificate.version ?? 0,
    selfSigned: isSelfSigned(certificate) ?? false,
    certificateAuthority: certificate.isAuthority ?? false,
    signatureAlgorithm: certificate.signatureAlgorithm ?? '',
    signatureAlgorithmOid: '',
    publicKeyAlgorithm: certificate.keyType?.toUpperCase() ?? '',
  };
}

/** What these servers presented, newest first, with the ports on which they did. */
export async function presentedCertificates(
  view: View,
  servers: readonly Key[] | KeyRange,
): Promise<(CertificateFields & Timed & { ports: number[] })[]> {
  const { presented } = await presentedBy(view, servers, { size: MOST_PRESENTATIONS });
  const seen = [...new Set(presented.map(({ certificate }) => certificate))].map((certificate) => {
    const times = presented.filter((each) => each.certificate === certificate);
    return {
      certificate,
      ports: [...new Set(times.flatMap(({ port }) => port ?? []))],
      ...spanOf(times),
    };
  });
  return withTimes(seen, ({ certificate, ports }): CertificateFields & { ports: number[] } => ({
    ...certificateFields(certificate),
    ports,
  }));
}
