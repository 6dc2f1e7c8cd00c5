import { type CertificateField, NAME_PARTS, PARTIES } from '#contract/terms/certificates.ts';
import { toDay } from '#contract/time.ts';
import { foldText } from '#server/records/fold-text.ts';
import { hostKey, type Key, textKey } from '#server/records/keys.ts';
import type { Certificate } from './certificate.ts';

/** How a field's value is stored. Host names keep their own key, so that subdomains are a range. */
export function certificateFieldKey(field: CertificateField, value: string): Key {
  const mayBeHost = field === 'subjectCommonName' || field === 'subjectAlternativeName';
  const host = mayBeHost && /[.:]/.test(value) ? hostKey(value.trim()) : null;
  return host ?? textKey(foldText(value));
}

/** Every value of a certificate that another may share. */
export function certificateFieldValues(certificate: Certificate): [CertificateField, string][] {
  const values: [CertificateField, string][] = [];
  for (const party of PARTIES) {
    for (const part of NAME_PARTS) {
      for (const value of certificate[party][part] ?? []) values.push([`${party}${part}`, value]);
    }
  }
  for (const name of certificate.names) values.push(['subjectAlternativeName', name]);
  const { serial, version, notBefore, notAfter } = certificate;
  if (version !== null) values.push(['sslVersion', String(version)]);
  if (serial !== null) values.push(['serialNumber', serial]);
  if (notBefore !== null) values.push(['issueDate', toDay(notBefore)]);
  if (notAfter !== null) values.push(['expirationDate', toDay(notAfter)]);
  return values;
}
