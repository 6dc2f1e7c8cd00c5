import type { EntryImporter } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, requireTime } from '#server/importers/json.ts';
import { asObject, asText, type JsonObject } from '#server/lib/json.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { sendCertificate } from './send-certificate.ts';

/** An issuance says nothing of when it was logged, so it counts as seen when it became valid. */
export function readIssuance(sink: Sink, issuance: JsonObject): void {
  const cert = asObject(issuance.cert);
  const certificate = {
    encoded: asText(issuance.cert_der ?? cert.data),
    sha256: issuance.cert_sha256 ?? cert.sha256,
    issuer: asObject(issuance.issuer).name,
    names: issuance.dns_names,
    notBefore: issuance.not_before,
    notAfter: issuance.not_after,
  };
  const time = requireTime(issuance.not_before, 'not_before');
  if (!sendCertificate(sink, certificate, { time })) {
    throw new Rejection('it holds no certificate, hash or names');
  }
}

export const certSpotter: EntryImporter = {
  name: 'certspotter',
  label: 'Cert Spotter issuances',
  howTo:
    "Run `curl 'https://api.certspotter.com/v1/issuances?domain=example.com&expand=dns_names&expand=cert_der' > issuances.json`.",
  source: { name: 'certspotter', kind: 'provider' },
  reads: 'entries',
  detect: (head) => headHasKeys(head, 'tbs_sha256', 'not_before'),
  entries: (file, sink) => jsonEntries(file, sink, (issuance) => readIssuance(sink, issuance)),
};
