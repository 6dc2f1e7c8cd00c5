import type { ProfileType } from '#contract/terms/intel.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { plainName, type ProfileRecord, refByName, splitAttackId } from '#server/records/intel.ts';

export type Entry = ProfileRecord & { source: number };

/** One actor or piece of software, from all the entries that are about it. */
export interface MergedProfile {
  id: string;
  title: string;
  type: ProfileType;
  aliases: string[];
  refs: string[];
  /** The most authoritative first. */
  entries: Entry[];
}

const ATTACK_ID = /^[GS]\d{4}$/;

const family = ({ type }: Entry): string => (type === 'actor' ? 'actor' : 'software');

function authority({ catalogue }: Entry): number {
  if (catalogue === null) return 0;
  if (catalogue === 'MITRE ATT&CK') return 3;
  return catalogue.startsWith('MISP galaxy') ? 2 : 1;
}

/** Entries in groups that only ever grow. */
class Groups {
  private readonly groupOf: Map<Entry, Entry[]>;

  constructor(entries: readonly Entry[]) {
    this.groupOf = new Map(entries.map((entry) => [entry, [entry]]));
  }

  get all(): Entry[][] {
    return [...new Set(this.groupOf.values())];
  }

  of(entry: Entry): Entry[] {
    return this.groupOf.get(entry) ?? [];
  }

  join(a: Entry, b: Entry): void {
    const [kept, added] = [this.of(a), this.of(b)];
    if (kept === added) return;
    kept.push(...added);
    for (const entry of added) this.groupOf.set(entry, kept);
  }

  /** Joins them unless one catalogue lists both, and so holds them to be two. */
  joinUnlessDistinct(a: Entry, b: Entry): void {
    const catalogues = new Set(this.of(a).map(({ catalogue }) => catalogue));
    const distinct = this.of(b).some(({ catalogue }) => catalogue && catalogues.has(catalogue));
    if (!distinct) this.join(a, b);
  }
}

/**
 * Entries are one profile if they have the same id or the same name. Failing that, they are one if
 * they give the same ATT&CK id, or if an actor's name is the alias of exactly one other. An alias
 * that two entries merely share never joins them.
 */
function groupEntries(entries: readonly Entry[]): Entry[][] {
  const groups = new Groups(entries);
  const nameOf = (entry: Entry): string => `${family(entry)} ${plainName(entry.name)}`;
  for (const identityOf of [({ ref }: Entry) => ref, nameOf]) {
    for (const [first, ...others] of groupBy(entries, identityOf).values()) {
      for (const other of others) groups.join(first, other);
    }
  }

  const aliases = entries.flatMap(
    (entry) => entry.aliases?.map((alias) => ({ entry, alias })) ?? [],
  );
  const attackIds = aliases.filter(({ alias }) => ATTACK_ID.test(alias));
  for (const [first, ...others] of groupBy(attackIds, ({ alias }) => alias).values()) {
    for (const other of others) groups.joinUnlessDistinct(first.entry, other.entry);
  }

  const byAlias = groupBy(aliases, ({ entry, alias }) => `${family(entry)} ${plainName(alias)}`);
  for (const entry of entries.filter(({ type }) => type === 'actor')) {
    const claims = (byAlias.get(nameOf(entry)) ?? []).map((claim) => groups.of(claim.entry));
    const [only, ...more] = new Set(claims.filter((group) => group !== groups.of(entry)));
    if (only?.[0] && more.length === 0) groups.joinUnlessDistinct(only[0], entry);
  }
  return groups.all;
}

function toProfile(group: Entry[]): MergedProfile {
  const entries = group.toSorted((a, b) => authority(b) - authority(a));
  const names = entries.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  const [title = '', ...aliases] = [...groupBy(names, plainName).values()].map(([first]) => first);
  const types = entries.map(({ type }) => type);
  return {
    id:
      title
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('-') ?? 'unnamed',
    title,
    type: (['actor', 'backdoor'] as const).find((type) => types.includes(type)) ?? 'tool',
    aliases,
    refs: [...new Set(entries.map(({ ref }) => ref))],
    entries,
  };
}

function withoutAttackId(entry: Entry): Entry {
  const { name, attackId } = splitAttackId(entry.name);
  return attackId ? { ...entry, name, aliases: [...(entry.aliases ?? []), attackId] } : entry;
}

/** Lets titles lead to a profile by its name, or by an alias that is its alone. */
function addRefsByName(profiles: MergedProfile[]): void {
  const names = profiles.flatMap((profile) =>
    [profile.title, ...profile.aliases].map((name) => ({
      profile,
      ref: refByName(profile.type, name),
      isTitle: name === profile.title,
    })),
  );
  for (const [ref, claims] of groupBy(names, (each) => each.ref)) {
    const owner = claims.length === 1 ? claims[0] : claims.find(({ isTitle }) => isTitle);
    owner?.profile.refs.push(ref);
  }
}

/** The result depends only on the entries, never on the order in which they were imported. */
export function mergeProfiles(entries: readonly Entry[]): MergedProfile[] {
  const ordered = entries
    .filter(({ revoked }) => !revoked)
    .map(withoutAttackId)
    .sort((a, b) => authority(b) - authority(a) || (a.ref < b.ref ? -1 : 1));
  const profiles = groupEntries(ordered).map(toProfile);
  // An actor and its malware often share a name. The actor keeps the plain id.
  const taken = new Set(['indicator']);
  for (const profile of profiles.toSorted((a, b) => a.type.localeCompare(b.type))) {
    while (taken.has(profile.id)) profile.id += `-${profile.type}`;
    taken.add(profile.id);
  }
  addRefsByName(profiles);
  return profiles;
}
