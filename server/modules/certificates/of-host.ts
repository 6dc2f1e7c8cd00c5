import type { Value } from '#contract/values/values.ts';
import { namesCovering } from '#server/records/certificates/certificate.ts';
import {
  hostKey,
  type Key,
  type KeyRange,
  keyText,
  valueKey,
  within,
} from '#server/records/keys.ts';
import type { View } from '#server/store/sources/view.ts';
import type { KnownCertificate } from './join.ts';
import { type Period, presentedBy, uniteSeen } from './presentations.ts';
import { readCertificates } from './read.ts';

/** For one that the host presented, the times and sources are those of that host alone. */
interface CertificateOfHost extends KnownCertificate {
  presented: boolean;
  ports: number[];
}

export interface CertificatesOfHost {
  certificates: CertificateOfHost[];
  partial: boolean;
}

/** Joining happens in memory, so a host's older certificates give way to this many newer ones. */
const MOST_RECORDS = 300;

function keysOf(value: Value): Key[] | KeyRange {
  return value.type === 'cidr' ? within(value) : [valueKey(value)];
}

/** The certificates that a name, an address or a block presented, newest first. */
export async function presentedCertificates(
  view: View,
  host: Value,
  listing: Period & { size: number },
): Promise<CertificatesOfHost> {
  const { presented, partial } = await presentedBy(view, keysOf(host), listing);
  const byId = new Map<string, CertificateOfHost>();
  for (const { certificate, port, ...seen } of presented) {
    const known = byId.get(certificate.id);
    const ports = new Set([...(known?.ports ?? []), ...(port ? [port] : [])]);
    byId.set(certificate.id, {
      ...certificate,
      ...uniteSeen(seen, known ?? seen),
      presented: true,
      ports: [...ports].sort((a, b) => a - b),
    });
  }
  return { certificates: [...byId.values()], partial };
}

/** Those that it presented, then those that only name it, directly or by a wildcard. */
export async function certificatesOfHost(
  view: View,
  host: Value,
  period: Period = {},
): Promise<CertificatesOfHost> {
  const presented = await presentedCertificates(view, host, { ...period, size: MOST_RECORDS });
  const names = host.type === 'domain' ? [...namesCovering(host.text), `*.${host.text}`] : [];
  const naming = await view.sightings.list(
    {
      sources: view.sources,
      kinds: ['certificate-field'],
      attributes: ['subjectCommonName', 'subjectAlternativeName'],
      side: 'value',
      keys: names.length > 0 ? names.flatMap((name) => hostKey(name) ?? []) : keysOf(host),
    },
    { ...period, distinct: 'subject', size: MOST_RECORDS },
  );

  const byId = new Map(presented.certificates.map((certificate) => [certificate.id, certificate]));
  const ids = naming.records.map(({ subject }) => keyText(subject));
  for (const certificate of (await readCertificates(view, ids)).values()) {
    if (byId.has(certificate.id)) continue;
    byId.set(certificate.id, { ...certificate, presented: false, ports: [] });
  }
  const partial = presented.partial || naming.total > ids.length;
  return { certificates: [...byId.values()], partial };
}
