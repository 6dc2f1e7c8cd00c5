import { MAX_BULK_ITEMS } from '#contract/limits.ts';
import { isMonitorable, type TypedQuery } from '#contract/terms/artifacts.ts';
import type { Tlp } from '#contract/terms/intel.ts';
import { api } from '#src/api/client.ts';
import { useRefresh } from '#src/api/hooks.ts';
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

/** Adds any number of artifacts, and throws if one was refused. Adding them again is harmless. */
export function useAddArtifacts(): (
  items: readonly TypedQuery[],
  details: Details,
) => Promise<void> {
  const refresh = useRefresh();
  return async (items, { certificates, monitor, ...details }) => {
    const all = items.map(({ query, type: given }) => {
      const type = certificates && given === 'hash_sha1' ? 'certificate_sha1' : given;
      return { ...details, query, type, monitor: monitor && isMonitorable(type) };
    });
    const replies = [];
    try {
      for (let start = 0; start < all.length; start += MAX_BULK_ITEMS) {
        const artifacts = all.slice(start, start + MAX_BULK_ITEMS);
        replies.push(await api('PUT /pt/v2/artifact/bulk', { artifacts }));
      }
    } finally {
      void refresh();
    }
    checkEveryItem(replies.flatMap(Object.values), 'Added');
  };
}
