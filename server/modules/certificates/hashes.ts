import { chunksOf } from '#server/platform/db/sql.ts';
import type { Services } from '#server/platform/services.ts';
import { openView } from '#server/store/sources/view.ts';
import { readCertificates } from './read.ts';

const isFingerprint = (text: string): boolean => /^(?:[\da-f]{40}|[\da-f]{64})$/.test(text);

/**
 * Returns a way to list every text that means the same as one of these: all the hashes of a stored
 * certificate, or else the text alone.
 */
export async function loadSameHashes(
  services: Services,
  tenantId: number,
  texts: readonly string[],
): Promise<(text: string) => string[]> {
  const hashes = new Map<string, string[]>();
  for (const some of chunksOf(texts.filter(isFingerprint))) {
    const certificates = await readCertificates(await openView(services, tenantId), some);
    for (const [hash, { ids }] of certificates) {
      hashes.set(hash, [...new Set([hash, ...ids.filter(isFingerprint)])]);
    }
  }
  return (text) => hashes.get(text) ?? [text];
}
