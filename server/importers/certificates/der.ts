/** The few things that Node's X509Certificate does not tell, read from the DER bytes. */

interface Element {
  tag: number;
  /** Where its content begins and ends. */
  start: number;
  end: number;
}

const VERSION_TAG = 0xa0;
/** The extension that marks a precertificate (RFC 6962, section 3.1). */
const POISON_OID = Buffer.from('060a2b06010401d679020403', 'hex');

const SIGNATURE_BY_OID: Record<string, string> = {
  '2a864886f70d010102': 'md2WithRSAEncryption',
  '2a864886f70d010103': 'md4WithRSAEncryption',
  '2a864886f70d010104': 'md5WithRSAEncryption',
  '2a864886f70d010105': 'sha1WithRSAEncryption',
  '2b0e03021d': 'sha1WithRSA',
  '2a864886f70d01010a': 'rsassaPss',
  '2a864886f70d01010b': 'sha256WithRSAEncryption',
  '2a864886f70d01010c': 'sha384WithRSAEncryption',
  '2a864886f70d01010d': 'sha512WithRSAEncryption',
  '2a864886f70d01010e': 'sha224WithRSAEncryption',
  '2a8648ce380403': 'dsaWithSHA1',
  '608648016503040302': 'dsa_with_SHA256',
  '2a8648ce3d0401': 'ecdsa-with-SHA1',
  '2a8648ce3d040301': 'ecdsa-with-SHA224',
  '2a8648ce3d040302': 'ecdsa-with-SHA256',
  '2a8648ce3d040303': 'ecdsa-with-SHA384',
  '2a8648ce3d040304': 'ecdsa-with-SHA512',
  '2b6570': 'ED25519',
  '2b6571': 'ED448',
};

function elementAt(der: Buffer, offset: number): Element {
  const tag = der.readUInt8(offset);
  const length = der.readUInt8(offset + 1);
  if (length < 0x80) return { tag, start: offset + 2, end: offset + 2 + length };
  const start = offset + 2 + (length & 0x7f);
  return { tag, start, end: start + der.readUIntBE(offset + 2, length & 0x7f) };
}

const SEQUENCE = 0x30;
const TWO_LENGTH_BYTES = 0x82;

/** A certificate is a long sequence that opens with another. */
export function startsCertificate(bytes: Uint8Array): boolean {
  return bytes[0] === SEQUENCE && bytes[1] === TWO_LENGTH_BYTES && bytes[4] === SEQUENCE;
}

/** Each of the certificates that stand one after another, as `cat` leaves them. */
export function* splitCertificates(der: Buffer): Iterable<Buffer> {
  let rest = der;
  while (startsCertificate(rest)) {
    const { end } = elementAt(rest, 0);
    yield rest.subarray(0, end);
    rest = rest.subarray(end);
  }
}

/** Takes a certificate that has already been parsed, and so is well formed. */
export function readDerDetails(der: Buffer): {
  version: number;
  signatureAlgorithm: string | null;
  isPrecertificate: boolean;
} {
  const signed = elementAt(der, elementAt(der, 0).start);
  const first = elementAt(der, signed.start);
  const oid = elementAt(der, elementAt(der, signed.end).start);
  return {
    version: first.tag === VERSION_TAG ? der.readUInt8(first.end - 1) + 1 : 1,
    signatureAlgorithm: SIGNATURE_BY_OID[der.toString('hex', oid.start, oid.end)] ?? null,
    isPrecertificate: der.includes(POISON_OID),
  };
}
