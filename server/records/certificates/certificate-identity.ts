import { createHash } from 'node:crypto';
import { foldText } from '#server/records/fold-text.ts';
import type { Certificate } from './certificate.ts';

// Files identify a certificate in different ways. Each is stored under the strongest id that its
// file gave, with its other ids as aliases, and readers join what belongs together.

/** The attribute of a `certificate-field` sighting whose value is another id of its subject. */
export const ALIAS = 'alias';

/** Begins an id that means something only once Zeek's x509 log has been read too. */
export const ZEEK_FILE = 'zeek-';

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}

/** Only the issuer's own name counts, since tools disagree on the rest of a distinguished name. */
export function issuerAndSerialId({ issuer, serial }: Certificate): string | null {
  const [issuerName] = issuer.CommonName ?? issuer.OrganizationName ?? [];
  return issuerName && serial ? `serial-${digest(`${foldText(issuerName)}\n${serial}`)}` : null;
}

/** Strongest first. With no hash and no serial number, only its description can identify it. */
export function idsOf(certificate: Certificate): [string, ...string[]] {
  const { sha256, sha1, subject, issuer, names, notBefore, notAfter } = certificate;
  const ids = [sha256, sha1, issuerAndSerialId(certificate)];
  const [strongest, ...others] = ids.filter((id) => id !== null);
  if (strongest) return [strongest, ...others];
  const description = [subject, issuer, [...names].sort(), notBefore, notAfter, certificate.serial];
  return [`fields-${digest(foldText(JSON.stringify(description)))}`];
}
