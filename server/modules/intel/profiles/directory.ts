import { sql } from 'kysely';
import type { ProfileLink } from '#contract/routes/intel/intel-fields.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { AppError, invalid, notFound } from '#server/platform/errors.ts';
import { perInstance } from '#server/platform/services.ts';
import { plainName, type ProfileRecord } from '#server/records/intel.ts';
import { type MergedProfile, mergeProfiles } from './merge-profiles.ts';

/** The profiles that one tenant sees. They are merged in memory, as there are a few thousand. */
export class Directory {
  private readonly byRef: Map<string, MergedProfile>;

  constructor(readonly profiles: MergedProfile[]) {
    this.byRef = new Map(profiles.flatMap((each) => each.refs.map((ref) => [ref, each] as const)));
  }

  /**
   * A merge can change an id, so any name that a source gave still finds the profile.
   * `field` is the form field in which a person typed it.
   */
  get(id: string, field?: string): MergedProfile {
    const wanted = plainName(id);
    const named = (names: (profile: MergedProfile) => string[]): MergedProfile[] =>
      this.profiles.filter((each) => names(each).some((name) => plainName(name) === wanted));
    const exact =
      this.profiles.find((each) => each.id === id) ??
      named(({ entries }) => entries.map(({ name }) => name))[0];
    const [profile, ...others] = exact ? [exact] : named(({ aliases }) => aliases);
    if (!profile) throw notFound(`The profile "${id.slice(0, 80)}"`);
    if (others.length === 0) return profile;
    const titles = new Intl.ListFormat('en').format([profile, ...others].map(({ title }) => title));
    const message = `"${id}" is an alias of ${titles}. Choose one of them.`;
    throw field ? invalid(message, field) : new AppError('not_found', message);
  }

  withRefs(refs: Iterable<string>): MergedProfile[] {
    return [...new Set([...refs].flatMap((ref) => this.byRef.get(ref) ?? []))];
  }
}

export function toProfileLink({ id, title, type }: MergedProfile): ProfileLink {
  return { id, title, type };
}

const cacheOf = perInstance(() => new Map<number, { state: string; directory: Directory }>());

export async function directoryOf(intel: IntelView): Promise<Directory> {
  const visible = intel.db.selectFrom('profiles').where(oneOf('source', intel.sourceIds));
  const { state } = await visible
    .select(sql<string>`count(*) || ' ' || coalesce(sum(writtenAt), 0)`.as('state'))
    .executeTakeFirstOrThrow();
  const cache = cacheOf(intel.services);
  const cached = cache.get(intel.tenantId);
  if (cached?.state === state) return cached.directory;

  const rows = await visible.select(['source', 'body']).execute();
  const entries = rows.map(({ source, body }) => ({
    ...(JSON.parse(body) as ProfileRecord),
    source,
  }));
  const directory = new Directory(mergeProfiles(entries));
  cache.set(intel.tenantId, { state, directory });
  return directory;
}
