import {
  type Entry,
  type EntryImporter,
  type FileHead,
  UnreadableFile,
} from '#server/importers/importer.ts';
import { isWrittenReport } from '#server/importers/intel/list-evidence.ts';
import { splitLines } from '#server/importers/lines.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { splitCertificates, startsCertificate } from './der.ts';
import { sendCertificate } from './send-certificate.ts';

const BEGIN = /^[^\S\n]*-----BEGIN (?:TRUSTED |X509 )?CERTIFICATE-----/m;
const END = /-----END [A-Z0-9 ]+-----/;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----/;
/** DER in base64 with no BEGIN line, as key vaults and SAML settings give it. */
const BARE_BASE64 = /^\s*MII[A-Za-z0-9+/=\s]+$/;
const PKCS7_SIGNED_DATA = Buffer.from('06092a864886f70d010702', 'hex');

function isPkcs7({ bytes, text }: FileHead): boolean {
  const start = Buffer.from(bytes.subarray(0, 16));
  return start.includes(PKCS7_SIGNED_DATA) || /^\s*-----BEGIN PKCS7-----/.test(text);
}

function detect(head: FileHead): boolean {
  const isPem = BEGIN.test(head.text) && !/^\s*[<{]/.test(head.text) && !isWrittenReport(head);
  return isPem || startsCertificate(head.bytes) || BARE_BASE64.test(head.text) || isPkcs7(head);
}

function entry(sink: Sink, position: string, encoded: string | Uint8Array): Entry {
  const read = (): void => {
    if (sendCertificate(sink, { encoded }, { time: null })) return;
    throw new Rejection('not a whole X.509 certificate');
  };
  return { position, read };
}

async function* pemEntries(chunks: AsyncIterable<string>, sink: Sink): AsyncIterable<Entry> {
  let number = 0;
  let open: { position: string; text: string } | null = null;
  for await (const lines of splitLines(chunks)) {
    for (const line of lines) {
      number++;
      if (PRIVATE_KEY.test(line)) sink.warn('The file holds a private key, which was not stored.');
      // Files joined with `cat` can end one certificate and begin the next on the same line.
      for (const piece of line.split(/(?=-----BEGIN )/)) {
        if (BEGIN.test(piece)) {
          if (open) yield entry(sink, open.position, open.text);
          open = { position: `line ${number}`, text: '' };
        }
        if (!open) continue;
        open.text += `${piece}\n`;
        if (!END.test(piece)) continue;
        yield entry(sink, open.position, open.text);
        open = null;
      }
    }
  }
  if (open) sink.warn('The file ends early; only its whole certificates were read.');
}

export const certificateFile: EntryImporter = {
  name: 'x509',
  label: 'Certificates (PEM or DER)',
  howTo: 'Run `openssl s_client -showcerts -connect example.com:443 </dev/null > example.com.pem`.',
  source: { name: 'certificates', kind: 'scan' },
  reads: 'entries',
  detect,
  async *entries(file, sink) {
    if (isPkcs7(file.head)) {
      const form = file.head.text.includes('-----BEGIN') ? 'PEM' : 'DER';
      throw new UnreadableFile(
        `This is a PKCS #7 bundle. Convert it: openssl pkcs7 -print_certs -inform ${form} -in FILE`,
      );
    } else if (startsCertificate(file.head.bytes)) {
      let number = 0;
      for (const der of splitCertificates(Buffer.from(await file.bytes()))) {
        yield entry(sink, `certificate ${++number}`, der);
      }
    } else if (BARE_BASE64.test(file.head.text)) {
      yield entry(sink, 'certificate 1', await file.text());
    } else {
      yield* pemEntries(file.chunks(), sink);
    }
  },
};
