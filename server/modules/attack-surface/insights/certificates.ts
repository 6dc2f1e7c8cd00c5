import { toDay } from '#contract/time.ts';
import {
  type Certificate,
  hostNamesOf,
  isSelfSigned,
  namesCovering,
} from '#server/records/certificates/certificate.ts';
import type { Evidence, SeenCertificate } from './evidence.ts';
import { checkEach, type Hit, type Insight, onPort, timeLeft, warning } from './insight.ts';

const MIN_KEY_BITS: Record<string, number> = { rsa: 2048, dsa: 2048, ec: 224 };
const BROKEN_HASH = /md[245]|sha-?1(?!\d)/i;

type Flaw = Pick<Hit, 'title'> & Partial<Hit>;

interface CertificateRule {
  /** Names the flaw within the subject, so that a decision on one flaw does not hide another. */
  flaw: string;
  /** Whether the evidence gives the fields that the test reads. */
  canTell(certificate: Certificate, evidence: Evidence): boolean;
  test(served: SeenCertificate, evidence: Evidence): Flaw | null;
}

function served({ flaw, canTell, test }: CertificateRule): Pick<Insight, 'check' | 'needs'> {
  return {
    needs: 'the certificate that a host presents, from tlsx, nmap, httpx or a sensor',
    check(evidence) {
      const known = evidence.certificates.filter((each) => canTell(each.certificate, evidence));
      return checkEach(known, (seen) => {
        const found = test(seen, evidence);
        if (!found) return null;
        const { subject, issuer, serial } = seen.certificate;
        const [name = 'no name'] = subject.CommonName ?? [];
        const [authority = 'an unnamed issuer'] = issuer.CommonName ?? [];
        return {
          subject: `certificate:${flaw}:${serial ?? name}`,
          fix: `Replace the certificate${onPort(seen)}`,
          certainty: 'confirmed',
          seen,
          detail: `Certificate for ${name}, issued by ${authority}${onPort(seen)}`,
          ...found,
        };
      });
    },
  };
}

function expired(seen: SeenCertificate, { now }: Evidence): Flaw | null {
  const notAfter = seen.certificate.notAfter ?? Infinity;
  if (timeLeft(seen, notAfter, now) >= 0) return null;
  const flaw = { title: `Certificate expired on ${toDay(notAfter)}`, since: notAfter };
  if (seen.lastSeen > notAfter) return flaw;
  const note = 'It was last seen before it expired, and may have been replaced since.';
  return { ...flaw, certainty: 'potential', note };
}

function expiring(seen: SeenCertificate, { now }: Evidence): Flaw | null {
  const notAfter = seen.certificate.notAfter ?? Infinity;
  const found = warning(seen, notAfter, now);
  return found && { ...found, title: `Certificate expires on ${toDay(notAfter)}` };
}

function weak({ certificate }: SeenCertificate): Flaw | null {
  const { keyType, keyBits, signatureAlgorithm } = certificate;
  if (keyType && keyBits && keyBits < (MIN_KEY_BITS[keyType] ?? 0)) {
    return { title: `Certificate has a ${keyBits}-bit ${keyType.toUpperCase()} key` };
  }
  const hash = BROKEN_HASH.exec(signatureAlgorithm ?? '')?.[0];
  return hash ? { title: `Certificate is signed with ${hash.toUpperCase()}` } : null;
}

function misnamed({ certificate }: SeenCertificate, { name }: Evidence): Flaw | null {
  const names = hostNamesOf(certificate);
  if (namesCovering(name).some((covering) => names.includes(covering))) return null;
  return { title: `Certificate is for ${names[0]}, not ${name}` };
}

const hasExpiry = ({ notAfter }: Certificate): boolean => notAfter !== null;

export const certificateInsights: Insight[] = [
  {
    id: 401,
    name: 'Expired certificates',
    priority: 'medium',
    description:
      'The host presents a certificate that is past its end date. Browsers refuse it, ' +
      'people learn to click through the warning, and it often marks a system that ' +
      '**nobody looks after**.',
    remediation:
      'Install a current certificate and automate its renewal, or retire the host if it is no longer needed.',
    ...served({ flaw: 'expired', canTell: hasExpiry, test: expired }),
  },
  {
    id: 402,
    name: 'Certificates that expire within 30 days',
    priority: 'low',
    description:
      'The certificate ends within **30 days**. If its renewal is not automatic, or has silently failed, the service goes down on that day.',
    remediation: 'Renew it now, or check that its automatic renewal still works.',
    ...served({ flaw: 'expiring', canTell: hasExpiry, test: expiring }),
  },
  {
    id: 403,
    name: 'Self-signed certificates',
    priority: 'medium',
    description:
      'No authority vouches for the certificate, so clients cannot tell this host from an ' +
      'impostor. It is often the **factory default** of an appliance or a test system.',
    remediation:
      'Install a certificate from an authority that clients trust, or take the service off the internet.',
    ...served({
      flaw: 'self-signed',
      canTell: (certificate) => isSelfSigned(certificate) !== null,
      test: ({ certificate }) =>
        isSelfSigned(certificate) ? { title: 'Certificate is self-signed' } : null,
    }),
  },
  {
    id: 404,
    name: 'Weak certificates',
    priority: 'medium',
    description:
      'The certificate has an RSA or DSA key under **2048 bits** or an elliptic-curve key ' +
      'under 224, or is signed with **MD5 or SHA-1**. Current clients reject these.',
    remediation:
      'Make a new key (RSA 2048 or P-256 at least) and get a certificate signed with SHA-256.',
    ...served({
      flaw: 'weak',
      canTell: ({ keyBits, signatureAlgorithm }) => keyBits !== null || signatureAlgorithm !== null,
      test: weak,
    }),
  },
  {
    id: 405,
    name: 'Certificates for the wrong name',
    priority: 'medium',
    description:
      'The certificate does not cover the name under which it is served. The name may ' +
      "point at **someone else's server**, or at a default site that was never set up for " +
      'it.',
    remediation:
      'Check that the name points where it should. Then add it to the certificate, or remove its DNS record.',
    ...served({
      flaw: 'name',
      canTell: (certificate, { kind }) => kind !== 'address' && hostNamesOf(certificate).length > 0,
      test: misnamed,
    }),
  },
];
