import { oneOf } from '#server/platform/db/sql.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import type { Services } from '#server/platform/services.ts';
import { ALIAS } from '#server/records/certificates/certificate-identity.ts';
import type { Key } from '#server/records/keys.ts';
import type { ChangeSet } from '#server/store/sightings/model.ts';

const EVIDENCE_KINDS = new Set(['dns', 'component', 'certificate']);

/** The assets that have one of these keys, or that draw evidence from one. */
export async function assetsUsing(
  db: WorkspaceDb,
  tenantId: number,
  keys: readonly Key[],
): Promise<number[]> {
  const own = db
    .selectFrom('surfaceAssets')
    .select('id')
    .where('tenantId', '=', tenantId)
    .where(oneOf('key', keys));
  const linked = db.selectFrom('surfaceLinks').select('assetId as id').where(oneOf('key', keys));
  return (await own.union(linked).execute()).map(({ id }) => id);
}

/** The keys whose evidence a batch may have changed. Contacts count only for `matched` machines. */
export async function keysTouched(
  { sightings }: Services,
  changes: ChangeSet,
  sources: number[],
  matched: ReadonlySet<Key>,
): Promise<Key[]> {
  const keys = new Set<Key>();
  const certificates = new Set<Key>();
  const isEvidence = (kind: string, subject: Key): boolean =>
    EVIDENCE_KINDS.has(kind) || (kind === 'contact' && matched.has(subject));
  for (const { kind, subject, attribute, value } of changes.facts) {
    if (isEvidence(kind, subject)) keys.add(subject);
    if (kind === 'certificate-field' && attribute === ALIAS) certificates.add(value);
  }
  for (const { kind, subject } of changes.seenAgain) {
    if (isEvidence(kind, subject)) keys.add(subject);
  }
  for (const { kind, key } of changes.documents) {
    (kind === 'certificate' ? certificates : keys).add(key);
  }

  // A certificate's contents may arrive after the log that says who presented it.
  const presenting = sightings.scan({
    sources,
    kinds: ['certificate'],
    side: 'value',
    keys: [...certificates],
  });
  for await (const rows of presenting) for (const { subject } of rows) keys.add(subject);
  return [...keys];
}
