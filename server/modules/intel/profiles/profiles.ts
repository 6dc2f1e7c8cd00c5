import { sql } from 'kysely';
import { pages } from '#contract/pages.ts';
import type { Profile, ProfileDetail } from '#contract/routes/intel/intel-profiles.ts';
import { heldByProfile } from '#server/modules/intel/articles/coverage.ts';
import { IDENTITY, indicatorsIn } from '#server/modules/intel/indicators/indicator-lists.ts';
import {
  isCurrent,
  osintCondition,
  type Scope,
  visibleArticles,
} from '#server/modules/intel/scope.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { groupBy } from '#server/platform/group-by.ts';
import { weighRows } from '#server/platform/heavy/weigh.ts';
import { directoryOf, toProfileLink } from './directory.ts';
import type { MergedProfile } from './merge-profiles.ts';

const RELATION_LABELS = {
  uses: ['Uses', 'Used by'],
  'attributed-to': ['Attributed to', 'Behind'],
  'variant-of': ['Variant of', 'Has the variant'],
} as const;

const countryNames = new Intl.DisplayNames('en', { type: 'region' });

/** How many articles name each profile that any does. */
export async function articleCounts(scope: Scope): Promise<Map<MergedProfile, number>> {
  await weighRows(scope.services, 'sorted', scope.db.selectFrom('articleProfiles'));
  const directory = await directoryOf(scope);
  const links = await scope.db
    .selectFrom('articleProfiles')
    .select(['article', 'profile'])
    .where('article', 'in', visibleArticles(scope).select('id'))
    .execute();
  const named = [...groupBy(links, ({ article }) => article).values()].flatMap((ofArticle) =>
    directory.withRefs(ofArticle.map(({ profile }) => profile)),
  );
  return new Map([...groupBy(named, (profile) => profile)].map(([key, all]) => [key, all.length]));
}

/** An indicator that any public article names counts as OSINT, and only there. */
async function indicatorCounts(scope: Scope, profile: MergedProfile) {
  return indicatorsIn(scope, heldByProfile(profile))
    .where(isCurrent())
    .select([
      sql<number>`count(distinct ${IDENTITY})`.as('all'),
      sql<number>`count(distinct ${IDENTITY}) filter (where ${osintCondition(scope)})`.as('osint'),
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
  scope: Scope,
  profile: MergedProfile,
  articleCount = 0,
): Promise<Profile> {
  const { baseUrl } = scope.services.config;
  const { all, osint } =
    articleCount > 0 ? await indicatorCounts(scope, profile) : { all: 0, osint: 0 };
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
    sources: scope.sources.namesOf(profile.entries.map(({ source }) => source)),
  };
}

async function relatedTo(scope: Scope, profile: MergedProfile): Promise<ProfileDetail['related']> {
  const directory = await directoryOf(scope);
  const { refs } = profile;
  const relations = await scope.db
    .selectFrom('profileRelations')
    .selectAll()
    .where((where) => where.or([oneOf('fromRef', refs), oneOf('toRef', refs)]))
    .where(oneOf('source', scope.sourceIds))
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
  scope: Scope,
  profile: MergedProfile,
): Promise<ProfileDetail> {
  const { entries } = profile;
  return {
    ...(await toWireProfile(scope, profile, (await articleCounts(scope)).get(profile))),
    description: entries.find(({ description }) => description)?.description ?? '',
    references: [...new Set(entries.flatMap(({ references = [] }) => references))],
    related: await relatedTo(scope, profile),
  };
}
