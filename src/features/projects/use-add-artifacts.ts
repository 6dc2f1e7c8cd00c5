import { isMonitorable, type TypedQuery } from '#contract/terms/artifacts.ts';
import type { Tlp } from '#contract/terms/intel.ts';
import { api } from '#src/api/client.ts';
import { useRefresh } from '#src/api/hooks.ts';
import { inBulk } from '#src/api/in-bulk.ts';
import { countOf, formatNumber } from '#src/ui/text/format.ts';
import { checkEveryItem } from './bulk-outcome.ts';

interface Details {
  project: string;
  tags: string[];
  monitor: boolean;
  /** The SHA-1 hashes among them are of certificates, not of files. */
  certificates: boolean;
  context: string;
  origin?: string;
  tlp?: Tlp;
}

function describeAdding(added: number, held: number): string {
  if (held === 0) return `Added ${countOf(added, 'artifact')}`;
  if (added === 0) return `The project already holds ${held === 1 ? 'it' : 'them all'}`;
  return `Added ${countOf(added, 'artifact')}; the project already held ${formatNumber(held)}`;
}

/**
 * Adds any number of artifacts, and says how many were new. It throws if one was refused, and
 * adding them again is harmless.
 */
export function useAddArtifacts(): (
  items: readonly TypedQuery[],
  details: Details,
) => Promise<string> {
  const refresh = useRefresh();
  return async (items, { certificates, monitor, ...details }) => {
    const all = items.map(({ query, type: given }) => {
      const type = certificates && given === 'hash_sha1' ? 'certificate_sha1' : given;
      return { ...details, query, type, monitor: monitor && isMonitorable(type) };
    });
    const outcomes = await inBulk(all, async (artifacts) =>
      Object.values(await api('PUT /pt/v2/artifact/bulk', { artifacts })),
    ).finally(() => void refresh());
    const notHeld = outcomes.filter((outcome) => !outcome.success || outcome.added);
    checkEveryItem(notHeld, 'Added');
    return describeAdding(notHeld.length, outcomes.length - notHeld.length);
  };
}
