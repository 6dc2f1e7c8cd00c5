import {
  certificateFieldKey,
  certificateFieldValues,
} from '#server/records/certificates/certificate-fields.ts';
import {
  certificateFromFields,
  type LooseFields,
} from '#server/records/certificates/certificate-from-fields.ts';
import { ALIAS, idsOf } from '#server/records/certificates/certificate-identity.ts';
import { type Certificate, hostNamesOf } from '#server/records/certificates/certificate.ts';
import { addressKey, hostKey, textKey } from '#server/records/keys.ts';
import { addNames } from '#server/records/known-names.ts';
import type { Sink } from '#server/records/sink.ts';
import { parseCertificate } from './x509.ts';

/** When a certificate was seen and, if a server presented it, which server. */
export interface Presentation {
  time: number | null;
  address?: string | null;
  /** The name that the client asked for. */
  host?: string | null;
  port?: number | string | null;
}

/** The certificate itself is read where there is one, and the fields otherwise. */
export interface CertificateInput extends LooseFields {
  /** PEM, bare base64 or DER bytes. */
  encoded?: string | Uint8Array | null;
}

/** Records that a server presented the certificate with this id, which may be all that is known. */
export function sendPresentation(sink: Sink, id: string, seen: Presentation): void {
  const servers = new Set([addressKey(seen.address ?? ''), hostKey(seen.host ?? '')]);
  const fact = { attribute: String(seen.port ?? ''), value: textKey(id), time: seen.time };
  for (const subject of servers) {
    if (subject) sink.sighting({ kind: 'certificate', subject, ...fact });
  }
}

export function sendAlias(sink: Sink, id: string, alias: string, time: number | null): void {
  const fact = { subject: textKey(id), attribute: ALIAS, value: textKey(alias) };
  sink.sighting({ kind: 'certificate-field', ...fact, time });
}

function sendHostNames(sink: Sink, certificate: Certificate, time: number | null): void {
  const names = new Set(hostNamesOf(certificate).map((name) => name.replace(/^\*\./, '')));
  const qualified = [...names].filter((name) => name.includes('.'));
  addNames(sink, qualified, time);
}

/** Sends a certificate, its fields, its names and who presented it. Returns its id; null if unreadable. */
export function sendCertificate(
  sink: Sink,
  input: CertificateInput,
  seen: Presentation,
): string | null {
  const parsed = input.encoded ? parseCertificate(input.encoded) : null;
  const certificate = parsed ?? certificateFromFields(input);
  if (!certificate) return null;

  if (input.notAfter && certificate.notAfter === null) {
    sink.skip('a certificate’s expiry that is not a date such as 2024-02-04T23:30:00');
  }

  const { time } = seen;
  const [id, ...aliases] = idsOf(certificate);
  const subject = textKey(id);
  sink.document({ kind: 'certificate', key: subject, time, body: certificate });
  for (const alias of aliases) sendAlias(sink, id, alias, time);
  for (const [attribute, text] of certificateFieldValues(certificate)) {
    const value = certificateFieldKey(attribute, text);
    sink.sighting({ kind: 'certificate-field', subject, attribute, value, time });
  }
  sendHostNames(sink, certificate, time);
  sendPresentation(sink, id, seen);
  return id;
}
