import iconv from 'iconv-lite';

/** The encodings that are read: the detector's name for each, and the decoder's. */
const ENCODINGS: Record<string, iconv.Encoding> = {
  // Only a file's beginning is examined, so ASCII is read as the UTF-8 that may follow it.
  ascii: 'utf-8',
  'utf-8': 'utf-8',
  'utf-8-sig': 'utf-8',
  'utf-16': 'utf-16',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  cp1252: 'windows-1252',
};

export type Encoding = iconv.Encoding;

export async function detectEncoding(head: Uint8Array): Promise<Encoding> {
  // Its tables take 5 MB in each thread, and most threads read no file.
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(head, {
    includeEncodings: Object.keys(ENCODINGS),
    compatNames: false,
  });
  return ENCODINGS[encoding ?? ''] ?? 'utf-8';
}

/**
 * Decodes a file piece by piece, drops byte-order marks, and makes every line end LF. A last call,
 * with no bytes, returns what the decoder still held.
 */
export function textDecoder(encoding: Encoding): (bytes?: Uint8Array) => string {
  const decoder = iconv.getDecoder(encoding);
  let endedInReturn = false;
  return (bytes) => {
    let text = bytes
      ? decoder.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
      : (decoder.end() ?? '');
    if (text === '') return text;
    if (endedInReturn) text = text.replace(/^\r?\n/, '');
    endedInReturn = text.endsWith('\r');
    // Files joined with `cat` have a mark at each seam.
    if (text.includes('\ufeff')) text = text.replace(/^\ufeff/gm, '');
    // A Windows file that was converted once more ends its lines with CR CR LF.
    return text.includes('\r') ? text.replace(/\r\r?(?:\n|$)|\r/g, '\n') : text;
  };
}

export function decodeText(bytes: Uint8Array, encoding: Encoding): string {
  const decode = textDecoder(encoding);
  return decode(bytes) + decode();
}
