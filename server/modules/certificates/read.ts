import { chunksOf } from '#server/platform/db/sql.ts';
import { certificateFromFields } from '#server/records/certificates/certificate-from-fields.ts';
import { ALIAS, idsOf, ZEEK_FILE } from '#server/records/certificates/certificate-identity.ts';
import type { Certificate } from '#server/records/certificates/certificate.ts';
import { keyText, textKey } from '#server/records/keys.ts';
import type { SeenRecord, Selection, Side } from '#server/store/sightings/model.ts';
import type { View } from '#server/store/sources/view.ts';
import { type Description, joinDescriptions, type KnownCertificate } from './join.ts';

const IDS_AT_ONCE = 300;

async function aliases(view: View, side: Side, ids: readonly string[]): Promise<SeenRecord[]> {
  const { records } = await view.sightings.list({
    sources: view.sources,
    kinds: ['certificate-field'],
    attributes: [ALIAS],
    side,
    keys: ids.map(textKey),
  });
  return records;
}

/** Follows ids to the descriptions stored under them, and those to their other ids, to the end. */
async function gather(
  view: View,
  ids: readonly string[],
): Promise<{ descriptions: Description[]; storedUnder: Map<string, string> }> {
  const descriptions: Description[] = [];
  const storedUnder = new Map<string, string>();
  const asked = new Set<string>();
  const loaded = new Set<string>();

  for (let next = [...new Set(ids)]; next.length > 0;) {
    for (const id of next) asked.add(id);
    const links = await aliases(view, 'value', next);
    for (const { subject, value } of links) storedUnder.set(keyText(value), keyText(subject));

    const keys = [...next.map(textKey), ...links.map(({ subject }) => subject)];
    const found = await view.sightings.documents<Certificate>({
      kind: 'certificate',
      sources: view.sources,
      keys: [...new Set(keys)].filter((key) => !loaded.has(key)),
    });
    for (const key of keys) loaded.add(key);
    for (const description of found) descriptions.push(description);
    next = [...new Set(found.flatMap(({ body }) => idsOf(body)))].filter((id) => !asked.has(id));
  }
  return { descriptions, storedUnder };
}

/** A hash that a server presented, though no file says what is in the certificate. */
async function undescribed(view: View, ids: string[]): Promise<KnownCertificate[]> {
  const { records } = await view.sightings.list(presentationsOf(view, ids), { distinct: 'value' });
  return records.flatMap(({ value, sources, firstSeen, lastSeen }) => {
    const id = keyText(value);
    const certificate = certificateFromFields({ sha1: id, sha256: id });
    return certificate ? [{ ...certificate, id, ids: [id], sources, firstSeen, lastSeen }] : [];
  });
}

/** The certificate that each id or hash stands for. Ids of one certificate give the same object. */
export async function readCertificates(
  view: View,
  ids: readonly string[],
): Promise<Map<string, KnownCertificate>> {
  const { descriptions, storedUnder } = await gather(view, ids);
  const byId = new Map<string, KnownCertificate>();
  for (const certificate of joinDescriptions(descriptions)) {
    for (const id of certificate.ids) byId.set(id, certificate);
  }
  const find = (id: string): KnownCertificate | undefined =>
    byId.get(id) ?? byId.get(storedUnder.get(id) ?? '');

  const missing = ids.filter((id) => !find(id));
  if (missing.length > 0) {
    for (const stub of await undescribed(view, missing)) byId.set(stub.id, stub);
  }
  const found = new Map<string, KnownCertificate>();
  for (const id of ids) {
    const certificate = find(id);
    if (certificate) found.set(id, certificate);
  }
  return found;
}

/** Leaves out each id whose certificate an earlier id stands for. Only suspects are read in full. */
export async function withoutRepeats(view: View, ids: readonly string[]): Promise<string[]> {
  const holders = new Map(ids.map((id) => [id, id]));
  const suspects = new Set<string>();
  for (const some of chunksOf(ids, IDS_AT_ONCE)) {
    for (const link of await aliases(view, 'subject', some)) {
      const [id, alias] = [keyText(link.subject), keyText(link.value)];
      const other = holders.get(alias) ?? id;
      holders.set(alias, other);
      if (other !== id) suspects.add(id).add(other);
    }
  }

  const certificates = await readCertificates(view, [...suspects]);
  const listed = new Set<KnownCertificate | string>();
  return ids.filter((id) => {
    const certificate = certificates.get(id) ?? id;
    return !listed.has(certificate) && listed.add(certificate);
  });
}

export async function readCertificate(view: View, id: string): Promise<KnownCertificate | null> {
  return (await readCertificates(view, [id])).get(id) ?? null;
}

/** Every id by which a `certificate` sighting may refer to each of these, in their order. */
export async function presentedIds(
  view: View,
  certificates: readonly KnownCertificate[],
): Promise<string[][]> {
  const stored = certificates.flatMap(({ ids }) => ids);
  const files = new Map(stored.map((id): [string, string[]] => [id, []]));
  for (const { subject, value } of await aliases(view, 'subject', stored)) {
    if (keyText(value).startsWith(ZEEK_FILE)) files.get(keyText(subject))?.push(keyText(value));
  }
  return certificates.map(({ ids }) => [...ids, ...ids.flatMap((id) => files.get(id) ?? [])]);
}

export function presentationsOf({ sources }: View, ids: readonly string[]): Selection {
  return { sources, kinds: ['certificate'], side: 'value', keys: ids.map(textKey) };
}
