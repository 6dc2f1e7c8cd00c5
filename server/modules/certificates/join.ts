import { idsOf, issuerAndSerialId } from '#server/records/certificates/certificate-identity.ts';
import type { Certificate, DistinguishedName } from '#server/records/certificates/certificate.ts';
import { keyText } from '#server/records/keys.ts';
import type { StoredDocument } from '#server/store/sightings/model.ts';

export type Description = StoredDocument<Certificate>;

/** A certificate as all the files that describe it do together. */
export interface KnownCertificate extends Certificate {
  id: string;
  /** Its hashes, and every id under which a description of it is stored. */
  ids: string[];
  sources: number[];
  firstSeen: number;
  lastSeen: number;
}

type Group = [Description, ...Description[]];

/** Unites the groups that share a key, if `mayUnite` agrees to all that share it. */
function unite(
  groups: Group[],
  keyOf: (description: Description) => string | null,
  mayUnite: (groups: Group[]) => boolean = () => true,
): Group[] {
  const byKey = new Map<string | Group, Group[]>();
  for (const group of groups) {
    const key = group.map(keyOf).find(Boolean) ?? group;
    const sharing = byKey.get(key) ?? [];
    sharing.push(group);
    byKey.set(key, sharing);
  }
  return [...byKey.values()].flatMap((sharing) =>
    mayUnite(sharing) ? [sharing.flat() as Group] : sharing,
  );
}

/** Devices reuse serial numbers and forgers copy them, so a differing hash or subject wins. */
function agree(groups: Group[]): boolean {
  const bodies = groups.flat().map(({ body }) => body);
  const columns = [
    bodies.map(({ sha1 }) => sha1),
    bodies.map(({ sha256 }) => sha256),
    bodies.map(({ subject }) => subject.CommonName?.[0]?.toLowerCase()),
  ];
  return columns.every((values) => new Set(values.filter(Boolean)).size <= 1);
}

const detail = ({ body }: Description): number =>
  Object.values(body).filter((value) => value !== null).length;

function merge(group: Group): KnownCertificate {
  // The fullest description is the certificate itself, where a file held it.
  const bodies = [...group].sort((a, b) => detail(b) - detail(a)).map(({ body }) => body);
  const known = <Field extends keyof Certificate>(field: Field): Certificate[Field] =>
    bodies.find((body) => body[field] !== null)?.[field] ?? group[0].body[field];
  const party = (field: 'subject' | 'issuer'): DistinguishedName =>
    bodies.reduceRight((name, body) => Object.assign(name, body[field]), {});

  const certificate: Certificate = {
    sha1: known('sha1'),
    sha256: known('sha256'),
    serial: known('serial'),
    version: known('version'),
    subject: party('subject'),
    issuer: party('issuer'),
    names: [...new Set(bodies.flatMap(({ names }) => names))],
    notBefore: known('notBefore'),
    notAfter: known('notAfter'),
    keyType: known('keyType'),
    keyBits: known('keyBits'),
    signatureAlgorithm: known('signatureAlgorithm'),
    isAuthority: known('isAuthority'),
    isPrecertificate: known('isPrecertificate'),
  };
  const ids = [certificate.sha256, certificate.sha1, ...group.map(({ key }) => keyText(key))];
  return {
    ...certificate,
    id: idsOf(certificate)[0],
    ids: [...new Set(ids.filter((id) => id !== null))],
    sources: [...new Set(group.map(({ source }) => source))],
    firstSeen: Math.min(...group.map(({ firstSeen }) => firstSeen)),
    lastSeen: Math.max(...group.map(({ lastSeen }) => lastSeen)),
  };
}

/** Makes one certificate of descriptions that share a hash, or an issuer and a serial number. */
export function joinDescriptions(descriptions: readonly Description[]): KnownCertificate[] {
  let groups = descriptions.map((description): Group => [description]);
  groups = unite(groups, ({ key }) => key);
  groups = unite(groups, ({ body }) => body.sha1);

  // A precertificate shares its serial number with the real one, which is what a log entry means.
  const isPrecertificate = (group: Group): boolean =>
    group.some(({ body }) => body.isPrecertificate);
  const bySerial = ({ body }: Description): string | null => issuerAndSerialId(body);
  const issued = groups.filter((group) => !isPrecertificate(group));
  groups = [...unite(issued, bySerial, agree), ...groups.filter(isPrecertificate)];
  return unite(groups, bySerial, agree).map(merge);
}
