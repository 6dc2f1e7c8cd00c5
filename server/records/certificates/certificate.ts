import { NAME_PARTS, type NamePart } from '#contract/terms/certificates.ts';
import { readName } from '#contract/values/names.ts';
import { foldText } from '#server/records/fold-text.ts';

export type DistinguishedName = Partial<Record<NamePart, string[]>>;

/** The body of a `certificate` document. What the file did not give is null or empty. */
export interface Certificate {
  /** Hashes and the serial number are lower-case hex. */
  sha1: string | null;
  sha256: string | null;
  serial: string | null;
  version: number | null;
  subject: DistinguishedName;
  issuer: DistinguishedName;
  /** Alternative names: hosts, wildcards, addresses and e-mail addresses. */
  names: string[];
  notBefore: number | null;
  notAfter: number | null;
  /** `rsa`, `dsa`, `ec`, `ed25519`... */
  keyType: string | null;
  keyBits: number | null;
  /** Such as `sha256WithRSAEncryption`. */
  signatureAlgorithm: string | null;
  isAuthority: boolean | null;
  /** What a CA logs before it issues a certificate: same issuer and serial, other hashes. */
  isPrecertificate: boolean | null;
}

function nameText(name: DistinguishedName): string {
  return NAME_PARTS.flatMap((part) => name[part] ?? [])
    .map(foldText)
    .join('\n');
}

/** Whether the subject is its own issuer; null when either is unknown. */
export function isSelfSigned({ subject, issuer }: Certificate): boolean | null {
  const [subjectText, issuerText] = [nameText(subject), nameText(issuer)];
  return subjectText && issuerText ? subjectText === issuerText : null;
}

/** The host names and wildcards among its common and alternative names. */
export function hostNamesOf({ subject, names }: Certificate): string[] {
  const candidates = [...(subject.CommonName ?? []), ...names];
  const hosts = candidates.flatMap((candidate) => readName(candidate) ?? []);
  return [...new Set(hosts.filter((host) => host.includes('.')))];
}

/** The names that a certificate may carry to be valid for a host: its own, or one wildcard. */
export function namesCovering(host: string): string[] {
  const parent = host.slice(host.indexOf('.') + 1);
  return parent.includes('.') && !host.startsWith('*') ? [host, `*.${parent}`] : [host];
}
