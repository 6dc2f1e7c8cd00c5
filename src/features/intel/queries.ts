import { pages } from '#contract/pages.ts';
import { addressScope } from '#contract/values/addresses.ts';
import { api } from '#src/api/client.ts';
import { useRead } from '#src/api/hooks.ts';
import type { PaletteSearch } from '#src/entity/feature.ts';
import { countFrom } from '#src/entity/lookup/tab-count.ts';
import { useTimeRange } from '#src/entity/lookup/time-range.ts';
import type { Subject } from '#src/entity/value/target.ts';
import { capitalize } from '#src/ui/text/format.ts';

const MATCHES_POLL_MS = 60_000;
const PENDING_POLL_MS = 500;
const MOST_OFFERED = 5;
const SEARCHABLE = /^.{2,200}$/;

/** Asks again until matching has caught up. */
export const whilePending = {
  poll: ({ pending }: { pending: boolean }): number | false => pending && PENDING_POLL_MS,
};

export function useNewMatchCount(): number | undefined {
  const input = { state: 'new', size: 1 } as const;
  return useRead('GET /api/v1/matches', input, { poll: MATCHES_POLL_MS }).data?.total;
}

export function useMentionCount({ text: query }: Subject): number | undefined {
  return countFrom(useRead('GET /api/v1/mentions', { query }), ({ total }) => total);
}

type Role = 'machine' | 'peer';

function useContactsAs(as: Role, { type, text: query }: Subject): number | undefined {
  const [range] = useTimeRange();
  const enabled = as === 'peer' || type !== 'domain';
  const input = { query, as, size: 1, ...range };
  const contacts = useRead('GET /api/v1/contacts', input, { enabled, keepPrevious: true });
  return enabled ? countFrom(contacts, ({ total }) => total) : 0;
}

/**
 * The direction to show first, and its count. A private address is more likely one of our machines
 * than something that they reached, but a direction that is empty gives way to the other.
 */
export function useFirstContacts(subject: Subject): { as: Role; count: number | undefined } {
  const { type, text } = subject;
  const machine = { as: 'machine', count: useContactsAs('machine', subject) } as const;
  const peer = { as: 'peer', count: useContactsAs('peer', subject) } as const;
  const isPrivate = type !== 'domain' && addressScope(text.split('/')[0] ?? text) === 'private';
  const [likely, other] = isPrivate ? [machine, peer] : [peer, machine];
  if (likely.count !== 0) return likely;
  return other.count ? other : { ...likely, count: other.count };
}

export const useContactCount = (subject: Subject): number | undefined =>
  useFirstContacts(subject).count;

export const searchProfiles: PaletteSearch['search'] = async (query, signal) => {
  if (!SEARCHABLE.test(query)) return [];
  const { results } = await api('GET /pt/v2/intel-profiles', { query, size: MOST_OFFERED }, signal);
  return results.map(({ id, title, type, aliases }) => {
    const alias = aliases.find((each) => each.toLowerCase().includes(query.toLowerCase()));
    const hint = capitalize(alias ? `${type}, also ${alias}` : type);
    return { label: title, hint, to: pages.profile(id) };
  });
};

export const searchArticles: PaletteSearch['search'] = async (query, signal) => {
  if (!SEARCHABLE.test(query)) return [];
  const input = { query, size: MOST_OFFERED, values: false };
  const { articles } = await api('GET /pt/v2/articles', input, signal);
  return articles.map(({ guid, title, publisher, source }) => ({
    label: title,
    hint: publisher ?? source,
    to: pages.article(guid),
  }));
};
