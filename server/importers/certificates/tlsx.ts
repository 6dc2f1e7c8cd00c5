import type { EntryImporter } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, requireTime } from '#server/importers/json.ts';
import { asObject, asObjects, asText, type JsonObject } from '#server/lib/json.ts';
import { addResolution } from '#server/records/services.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { type CertificateInput, sendCertificate } from './send-certificate.ts';

/** A certificate as tlsx describes it, and as httpx does under `tls`. */
export function tlsxCertificate(result: JsonObject): CertificateInput {
  const { sha1, sha256 } = asObject(result.fingerprint_hash);
  return {
    encoded: asText(result.certificate),
    sha1,
    sha256,
    serial: result.serial,
    subject: asText(result.subject_dn) ?? { CN: result.subject_cn, O: result.subject_org },
    issuer: asText(result.issuer_dn) ?? { CN: result.issuer_cn, O: result.issuer_org },
    names: result.subject_an,
    notBefore: result.not_before,
    notAfter: result.not_after,
  };
}

function readResult(sink: Sink, result: JsonObject): void {
  if (result.probe_status === false) {
    sink.skip('the TLS handshake failed');
    return;
  }
  const time = requireTime(result.timestamp, 'timestamp');
  const [address, host] = [asText(result.ip), asText(result.host)];
  const seen = { time, address, host, port: asText(result.port) };
  if (!sendCertificate(sink, tlsxCertificate(result), seen)) {
    throw new Rejection('it describes no certificate');
  }
  for (const link of asObjects(result.chain)) {
    sendCertificate(sink, tlsxCertificate(link), { time });
  }
  if (address && host) addResolution(sink, host, address, time);
}

export const tlsx: EntryImporter = {
  name: 'tlsx',
  label: 'tlsx',
  howTo: 'Run `tlsx -list hosts.txt -json -o tlsx.jsonl`.',
  source: { name: 'tlsx', kind: 'scan' },
  reads: 'entries',
  // httpx nests the same object in a result that has a URL.
  detect: (head) => headHasKeys(head, 'probe_status', 'host') && !headHasKeys(head, 'url'),
  entries: (file, sink) => jsonEntries(file, sink, (result) => readResult(sink, result)),
};
