import { type RawBuilder, sql, type SqlBool } from 'kysely';
import type { Profile, profileRoutes, SpecFilters } from '#contract/routes/intel/intel-profiles.ts';
import { INDICATOR_TYPES, type IndicatorType, strictestTlp } from '#contract/terms/intel.ts';
import { refang } from '#contract/values/defang.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { articleUrl } from '#server/modules/intel/articles/article-wire.ts';
import {
  heldByProfile,
  profileCoverage,
  seenIndicators,
} from '#server/modules/intel/articles/coverage.ts';
import {
  countIndicators,
  FIRST_KNOWN,
  IDENTITY,
  indicatorsIn,
  listIndicators,
  pageOfIndicators,
} from '#server/modules/intel/indicators/indicator-lists.ts';
import { statementsNaming } from '#server/modules/intel/indicators/mentions.ts';
import { articlesOf, dateOf, type Statement } from '#server/modules/intel/indicators/statements.ts';
import {
  isCurrent,
  osintCondition,
  type IntelView,
  intelViewOf,
  sourceName,
} from '#server/modules/intel/intel-view.ts';
import { contains, oneOf } from '#server/platform/db/sql.ts';
import { toOffsetTime } from '#server/platform/http/wire.ts';
import type { Handlers } from '#server/platform/module.ts';
import { plainName } from '#server/records/intel.ts';
import { profilesOfIndicators } from './attribution.ts';
import { directoryOf } from './directory.ts';
import { type MergedProfile } from './merge-profiles.ts';
import { articleCounts, describeProfile, toWireProfile } from './profiles.ts';

const NAME_ORDER = new Intl.Collator('en', { numeric: true });

function categoryOf(type: IndicatorType): 'host' | 'network' {
  return type.startsWith('hash_') || type === 'pdb_path' ? 'host' : 'network';
}

function readFilters({ types = [], sources = [], categories = [] }: SpecFilters) {
  const allows = (chosen: string[], item: string): boolean =>
    chosen.length === 0 || chosen.includes(item);
  return {
    types: INDICATOR_TYPES.filter(
      (type) => allows(types, type) && allows(categories, categoryOf(type)),
    ),
    osint: allows(sources, 'osint'),
    others: sources.length === 0 || sources.some((source) => source !== 'osint'),
  };
}

/** 2 for a whole name, 1 for a whole alias, 0 for a part of either, and -1 for no match. */
function closeness({ title, aliases }: MergedProfile, query: string): number {
  const [wanted, names] = [plainName(query), [title, ...aliases].map(plainName)];
  if (names.includes(wanted)) return names[0] === wanted ? 2 : 1;
  return names.some((name) => name.includes(wanted)) ? 0 : -1;
}

async function toWireProfiles(intel: IntelView, profiles: MergedProfile[]): Promise<Profile[]> {
  const counts = await articleCounts(intel);
  return Promise.all(profiles.map((each) => toWireProfile(intel, each, counts.get(each))));
}

function toWireIndicator(intel: IntelView, profileId: string, group: [Statement, ...Statement[]]) {
  const [{ type, value }] = group;
  const firsts = group.map((each) => dateOf(each) ?? each.article.importedAt);
  const lasts = group.flatMap(({ lastSeen }) => lastSeen ?? []);
  const open = group.find(({ osint }) => osint);
  return {
    id: `${profileId}:${value}`,
    profileId,
    type,
    value,
    category: categoryOf(type),
    firstSeen: toOffsetTime(Math.min(...firsts)),
    lastSeen: toOffsetTime(Math.max(...firsts, ...lasts)),
    osint: open !== undefined,
    osintUrl: open
      ? (open.link ?? open.article.link ?? articleUrl(intel, open.article.guid))
      : null,
    articleGuids: articlesOf(group).map(({ guid }) => guid),
    tlp: strictestTlp(group.map(({ tlp }) => tlp)),
  };
}

async function profileOf(intel: IntelView, { id }: { id: string }): Promise<MergedProfile> {
  const profile = (await directoryOf(intel)).get(id);
  return profile;
}

export const profileHandlers: Handlers<typeof profileRoutes> = {
  async 'GET /pt/v2/intel-profiles'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const [{ profiles }, counts] = [await directoryOf(intel), await articleCounts(intel)];
    const { type, sort, order, page } = input;
    const query = input.query || input.filter;
    const compare = (a: MergedProfile, b: MergedProfile): number =>
      sort === 'articleCount'
        ? (counts.get(a) ?? 0) - (counts.get(b) ?? 0)
        : NAME_ORDER.compare(a[sort], b[sort]);

    const found = profiles
      .map((profile) => ({ profile, closeness: query ? closeness(profile, query) : 0 }))
      .filter((each) => each.closeness >= 0 && (!type || each.profile.type === type))
      .sort(
        (a, b) =>
          (sort === 'articleCount' ? b.closeness - a.closeness : 0) ||
          compare(a.profile, b.profile) * (order === 'asc' ? 1 : -1) ||
          NAME_ORDER.compare(a.profile.title, b.profile.title),
      );
    const size = input.size ?? found.length;
    const shown = found.slice(page * size, (page + 1) * size).map(({ profile }) => profile);
    return { totalCount: found.length, results: await toWireProfiles(intel, shown) };
  },

  async 'GET /pt/v2/intel-profiles/indicator'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const wanted = readFilters(input);
    const ids = (await statementsNaming(intel, input.query))
      .filter(({ type, status }) => status === 'current' && wanted.types.includes(type))
      .filter(({ osint }) => (osint ? wanted.osint : wanted.others))
      .map(({ id }) => id);
    const profiles = new Set([...(await profilesOfIndicators(intel, ids)).values()].flat());
    return { totalCount: profiles.size, results: await toWireProfiles(intel, [...profiles]) };
  },

  async 'GET /pt/v2/intel-profiles/:id'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    return describeProfile(intel, await profileOf(intel, input));
  },

  async 'GET /pt/v2/intel-profiles/:id/indicators'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const profile = await profileOf(intel, input);
    const all = indicatorsIn(intel, heldByProfile(profile)).where(isCurrent());
    const wanted = readFilters(input);

    let query = all.where(oneOf('type', wanted.types));
    if (input.query) query = query.where(contains('value', refang(input.query)));
    if (wanted.osint !== wanted.others) {
      const open = all.select(IDENTITY.as('identity')).where(osintCondition(intel));
      query = query.where(sql<SqlBool>`(${IDENTITY} in ${open}) = ${Number(wanted.osint)}`);
    }
    const by = sql`max(${FIRST_KNOWN}) desc`;
    const groups = await pageOfIndicators(intel, query, { ...input, repeats: true, by });
    const types = await all.select('type').distinct().orderBy('type').execute();
    return {
      totalCount: await countIndicators(query, true),
      types: types.map(({ type }) => type),
      results: groups.map((group) => toWireIndicator(intel, profile.id, group)),
    };
  },

  async 'GET /api/v1/profiles/seen'({ services, caller }) {
    const intel = await intelViewOf(services, caller);
    const seen = await seenIndicators(intel);
    const profiles = await profilesOfIndicators(
      intel,
      seen.map(({ id }) => id),
    );
    const pairs = seen.flatMap(({ id, identity }) =>
      (profiles.get(id) ?? []).map((profile) => ({ profile: profile.id, identity })),
    );
    const counts = [...groupBy(pairs, ({ profile }) => profile)].map(([id, all]) => [
      id,
      new Set(all.map(({ identity }) => identity)).size,
    ]);
    return { results: Object.fromEntries(counts) };
  },

  async 'GET /api/v1/profiles/:id/coverage'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    return profileCoverage(intel, await profileOf(intel, input));
  },

  async 'GET /api/v1/profiles/:id/breakdown'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const all = indicatorsIn(intel, heldByProfile(await profileOf(intel, input)));
    const tally = <Name>(name: RawBuilder<Name>) =>
      all
        .select([name.as('name'), sql<number>`count(distinct ${IDENTITY})`.as('count')])
        .groupBy(sql`1`)
        .orderBy(sql`1`)
        .execute();
    const sources = await tally(sql<number>`source`);
    return {
      types: await tally(sql<string>`type`),
      sources: sources.map(({ name, count }) => ({ name: sourceName(intel, name), count })),
      months: await tally(sql<string>`strftime('%Y-%m', ${FIRST_KNOWN} / 1000, 'unixepoch')`),
    };
  },

  async 'GET /api/v1/profiles/:id/indicators'({ services, caller, input }) {
    const intel = await intelViewOf(services, caller);
    const holding = heldByProfile(await profileOf(intel, input));
    return listIndicators(intel, holding, { ...input, role: 'indicator' });
  },
};
