import { parseCertificate } from '#server/importers/certificates/x509.ts';
import type { Certificate } from '#server/records/certificates/certificate.ts';

const BEGIN = '-----BEGIN CERTIFICATE-----';
const END = '-----END CERTIFICATE-----';
const MOST_PEM_LINES = 500;

/** Returns the reader of a report's lines, which gives a quoted certificate at its last line. */
export function certificateReader(): (line: string) => Certificate | null {
  let block: string[] | null = null;
  return (line) => {
    if (line.includes(BEGIN)) block = [];
    if (block === null) return null;
    block.push(line.replace(/^[\s>]+/, ''));
    if (!line.includes(END) && block.length < MOST_PEM_LINES) return null;

    const pem = block.join('\n');
    block = null;
    return parseCertificate(pem);
  };
}
