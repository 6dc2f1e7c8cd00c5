import { sql } from 'kysely';
import { pages } from '#contract/pages.ts';
import type { Profile, ProfileDetail } from '#contract/routes/intel/intel-profiles.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { heldByProfile } from '#server/modules/intel/articles/coverage.ts';
import { IDENTITY, indicatorsIn } from '#server/modules/intel/indicators/indicator-lists.ts';
import {
  isCurrent,
  osintCondition,
  type IntelView,
  visibleArticles,
} from '#server/modules/intel/intel-view.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { directoryOf, toProfileLink } from './directory.ts';
import type { MergedProfile } from './merge-profiles.ts';

const RELATION_LABELS = {
  uses: ['Uses', 'Used by'],
  'attributed-to': ['Attributed to', 'Behind'],
  'variant-of': ['Variant of', 'Has the variant'],
} as const;

const countryNames = new Intl.DisplayNames('en', { type: 'region' });

/** How many articles name each profile that any does. */
export async function articleCounts(intel: IntelView): Promise<Map<MergedProfile, number>> {
  const directory = await directoryOf(intel);
  const links = await intel.db
    .selectFrom('articleProfiles')
    .select(['article', 'profile'])
    .where('article', 'in', visibleArticles(intel).select('id'))
    .execute();
  const named = [...groupBy(links, ({ article }) => article).values()].flatMap((ofArticle) =>
    directory.withRefs(ofArticle.map(({ profile }) => profile)),
  );
  return new Map([...groupBy(named, (profile) => profile)].map(([key, all]) => [key, all.length]));
}

/** An indicator that any public article names counts as OSINT, and only there. */
async function indicatorCounts(intel: IntelView, profile: MergedProfile) {
  return indicatorsIn(intel, heldByProfile(profile))
    .where(isCurrent())
    .select([
      sql<number>`count(distinct ${IDENTITY})`.as('all'),
      sql<number>`count(distinct ${IDENTITY}) filter (where ${osintCondition(intel)})`.as('osint'),
    ])
    .executeTakeFirstOrThrow();
}

function tagsOf({ entries }: MergedProfile): Profile['tags'] {
  const countries = new Set(entries.flatMap((entry) => entry.countries ?? []));
  const labels = groupBy(
    entries.flatMap(({ tags = [] }) => tags),
    (tag) => tag.toLowerCase(),
  );
  return [
    ...[...countries].map((countryCode) => ({
      label: countryNames.of(countryCode.toUpperCase()) ?? countryCode,
      countryCode,
    })),
    ...[...labels.values()].map(([label]) => ({ label, countryCode: null })),
  ];
}

export async function toWireProfile(
  intel: IntelView,
  profile: MergedProfile,
  articleCount = 0,
): Promise<Profile> {
  const { baseUrl } = intel.services.config;
  const { all, osint } =
    articleCount > 0 ? await indicatorCounts(intel, profile) : { all: 0, osint: 0 };
  return {
    ...toProfileLink(profile),
    link: baseUrl + pages.profile(profile.id),
    osintIndicatorsCount: osint,
    providerIndicatorsCount: all - osint,
    riskIqIndicatorsCount: all - osint,
    indicators: `${baseUrl}/pt/v2/intel-profiles/${encodeURIComponent(profile.id)}/indicators`,
    aliases: profile.aliases,
    tags: tagsOf(profile),
    articleCount,
    sources: intel.sources.namesOf(profile.entries.map(({ source }) => source)),
  };
}

async function relatedTo(
  intel: IntelView,
  profile: MergedProfile,
): Promise<ProfileDetail['related']> {
  const directory = await directoryOf(intel);
  const { refs } = profile;
  const relations = await intel.db
    .selectFrom('profileRelations')
    .selectAll()
    .where((where) => where.or([oneOf('fromRef', refs), oneOf('toRef', refs)]))
    .where(oneOf('source', intel.sourceIds))
    .where('revoked', '=', 0)
    .execute();
  const related = relations.flatMap(({ fromRef, toRef, kind }) => {
    const isOutward = refs.includes(fromRef);
    const others = directory
      .withRefs([isOutward ? toRef : fromRef])
      .filter((each) => each !== profile);
    const relation = RELATION_LABELS[kind][isOutward ? 0 : 1];
    return others.map((other) => ({ ...toProfileLink(other), relation }));
  });
  const distinct = groupBy(related, ({ id, relation }) => `${relation} ${id}`);
  return [...distinct.values()]
    .map(([first]) => first)
    .sort((a, b) => a.title.localeCompare(b.title));
}

export async function describeProfile(
  intel: IntelView,
  profile: MergedProfile,
): Promise<ProfileDetail> {
  const { entries } = profile;
  return {
    ...(await toWireProfile(intel, profile, (await articleCounts(intel)).get(profile))),
    description: entries.find(({ description }) => description)?.description ?? '',
    references: [...new Set(entries.flatMap(({ references = [] }) => references))],
    related: await relatedTo(intel, profile),
  };
}
