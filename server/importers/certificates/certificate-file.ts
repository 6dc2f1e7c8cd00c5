import {
  type Entry,
  type EntryImporter,
  type FileHead,
  Rejection,
  type Sink,
} from '#server/importers/importer.ts';
import { splitLines } from '#server/importers/lines.ts';
import { sendCertificate } from './send-certificate.ts';

const BEGIN = /^\s*-----BEGIN (?:TRUSTED |X509 )?CERTIFICATE-----/m;
const END = /-----END [A-Z0-9 ]+-----/;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----/;
const SEQUENCE = 0x30;
const TWO_LENGTH_BYTES = 0x82;

/** A certificate is a long sequence that opens with another. */
function isDer({ bytes }: FileHead): boolean {
  return bytes[0] === SEQUENCE && bytes[1] === TWO_LENGTH_BYTES && bytes[4] === SEQUENCE;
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
  detect: (head) => isDer(head) || (BEGIN.test(head.text) && !/^\s*[<{]/.test(head.text)),
  async *entries(file, sink) {
    if (isDer(file.head)) yield entry(sink, 'certificate 1', await file.bytes());
    else yield* pemEntries(file.chunks(), sink);
  },
};
