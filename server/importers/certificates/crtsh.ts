import { readTime } from '#contract/time.ts';
import type { EntryImporter } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, requireTime } from '#server/importers/json.ts';
import { asText, type JsonObject } from '#server/lib/json.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { sendCertificate } from './send-certificate.ts';

/** crt.sh gives no hash, and lists only those of a certificate's names that matched the search. */
export function readCrtShEntry(sink: Sink, entry: JsonObject): void {
  // A search by organization puts the organization here.
  const names = (asText(entry.name_value) ?? '').split('\n').filter((name) => !/\S \S/.test(name));
  const certificate = {
    serial: entry.serial_number,
    subject: { CN: entry.common_name },
    issuer: entry.issuer_name,
    names,
    notBefore: entry.not_before,
    notAfter: entry.not_after,
  };
  const logged = readTime(entry.entry_timestamp ?? entry.min_entry_timestamp);
  const time = logged ?? requireTime(entry.not_before, 'not_before');
  if (!sendCertificate(sink, certificate, { time })) throw new Rejection('name_value is missing');
}

export const crtSh: EntryImporter = {
  name: 'crtsh',
  label: 'crt.sh search',
  howTo: "Run `curl 'https://crt.sh/?q=example.com&output=json' > crtsh.json`.",
  source: { name: 'crt.sh', kind: 'provider' },
  reads: 'entries',
  detect: (head) => headHasKeys(head, 'issuer_name', 'name_value'),
  entries: (file, sink) => jsonEntries(file, sink, (entry) => readCrtShEntry(sink, entry)),
};
