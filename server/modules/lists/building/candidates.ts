// Applies a rule to a few keys at a time. Saved lists and rehearsals both ask here.
import type { ListRule } from '#contract/routes/intel/list-rule.ts';
import { readValue } from '#contract/values/values.ts';
import { blocksWithout } from '#server/exports/cut-blocks.ts';
import { groupBy } from '#server/lib/group-by.ts';
import { isBlockKey } from '#server/modules/intel/indicators/keys.ts';
import { openOrigins, statementsUnder } from '#server/modules/intel/indicators/origins.ts';
import type { Statement } from '#server/modules/intel/indicators/statements.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { loadVerdicts } from '#server/modules/intel/reputation/verdict.ts';
import { loadStandings } from '#server/modules/intel/standing/standing.ts';
import { drawsOnEverything, needsScores } from '#server/modules/lists/lists.ts';
import type { Candidate } from '#server/modules/lists/tables.ts';
import { loadJudgements } from '#server/modules/lookup/judgements.ts';
import { markingsOf } from '#server/modules/projects/markings.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { type Guards, type Hold, loadGuards } from './guards.ts';
import { type Evidence, findSupport, type Supported } from './support.ts';
import { listedText, loadTeamInput, placeText, type TeamInput } from './team-input.ts';
import { findWidelyUsed } from './usage.ts';

export const KEYS_A_STEP = 1000;

const TOO_WIDE: Hold = { hold: 'covers', holdDetail: 'It is too wide to be one attacker’s' };

export interface Judged {
  candidates: Candidate[];
  /** Why the rule does not take a value. */
  refusals: Map<string, string>;
  /** All that analysts have cleared, whether or not anything still reports it. */
  cleared: ReadonlySet<string>;
}

async function gatherEvidence(
  { services, tenantId }: IntelView,
  team: TeamInput,
  keys: string[],
  statements: Statement[],
): Promise<Evidence[]> {
  const reported = groupBy(statements, listedText);
  const own = keys.flatMap((key) => team.values.get(key) ?? []);
  const placed = [
    ...Array.from(reported, ([value, [{ key, type }]]) => ({ key, type, value })),
    ...own.filter(({ value }) => !reported.has(value)),
  ];

  const texts = placed.map(({ value }) => value);
  const judgementOf = await loadJudgements(services, tenantId, texts);
  const marked = [
    ...own.map(({ value }) => value),
    ...texts.filter((text) => judgementOf(text).classification),
  ];
  const markings = await markingsOf(services, tenantId, marked);
  return placed.map(({ key, type, value }) => ({
    key,
    type,
    value,
    statements: reported.get(value) ?? [],
    judgement: judgementOf(value),
    marking: markings.get(value) ?? null,
  }));
}

async function loadScores(intel: IntelView, rule: ListRule, entries: Supported[]) {
  if (!needsScores(rule)) return () => null;
  const values = entries.flatMap(({ value }) => readValue(value) ?? []);
  const verdictOf = await loadVerdicts(intel, values);
  return ({ value, isBlocked }: Supported) => (isBlocked ? 100 : verdictOf(value).score);
}

/** A block without the addresses that analysts have cleared. */
function piecesOf(candidate: Candidate, { clearedSpans }: TeamInput): Candidate[] {
  if (!isBlockKey(candidate.key) || (candidate.hold && !candidate.releasedBy)) return [candidate];
  const pieces = blocksWithout(candidate.value, clearedSpans);
  if (pieces[0] === candidate.value) return [candidate];
  const why = `${candidate.why}, as part of ${candidate.value}`;
  return pieces.map((piece) => ({ ...candidate, why, value: placeText(piece)?.value ?? piece }));
}

/** `listId` is that of the list whose blocks and releases apply. */
export async function openRule(
  intel: IntelView,
  rule: ListRule,
  listId: number | null,
  guards?: Guards,
) {
  const origins = await openOrigins(intel, drawsOnEverything(rule) ? null : rule);
  const team = await loadTeamInput(intel, rule, listId);
  const guardOf = guards ?? (await loadGuards(intel));
  const releases = await intel.services.workspace
    .selectFrom('listReleases')
    .selectAll()
    .where('listId', 'is', listId)
    .execute();
  // A release is for one reason: a value that later becomes our own asset is held back again.
  const releasers = new Map(
    releases.map((each) => [`${each.hold} ${each.value}`, each.releasedBy]),
  );

  async function judge(keys: string[]): Promise<Judged> {
    const statements = await statementsUnder(intel, keys);
    const evidence = await gatherEvidence(intel, team, keys, statements);
    const standingOf = await loadStandings(intel, evidence);
    const chosen = new Set(await origins.among(statements));
    const judging = { rule, team, chosen, standingOf, now: Date.now() };

    const refusals = new Map<string, string>();
    const supported: Supported[] = [];
    const holds = new Map<string, Hold>();
    for (const each of evidence) {
      const found = findSupport(each, judging);
      if (typeof found === 'string') {
        refusals.set(each.value, found);
        continue;
      }
      supported.push(found);
      const isTooWide = each.statements.some(({ reason }) => reason === 'too-wide');
      const hold = guardOf(each, standingOf(each).defence) ?? (isTooWide && TOO_WIDE);
      if (hold) holds.set(each.value, hold);
    }

    const unguarded = supported.filter(({ value }) => !holds.has(value));
    for (const [value, hold] of await findWidelyUsed(intel, unguarded)) holds.set(value, hold);
    const scoreOf = await loadScores(intel, rule, supported);

    const candidates = supported.flatMap((entry) => {
      const { key, value, type, tlp, why, article, reportedAt, validUntil, freshUntil } = entry;
      const { hold = null, holdDetail = null } = holds.get(value) ?? {};
      const score = scoreOf(entry);
      // The innocent score nothing, and are shown as held back whatever the least score.
      const isInnocent = hold === 'popular' || hold === 'platform';
      if ((score ?? 0) < (rule.minScore ?? 0) && !isInnocent) {
        refusals.set(value, `Its score is ${score}, below ${rule.minScore}`);
        return [];
      }
      const releasedBy = (hold && releasers.get(`${hold} ${value}`)) ?? null;
      return piecesOf(
        {
          key,
          value,
          type,
          tlp,
          why,
          article,
          score,
          reportedAt,
          validUntil,
          freshUntil,
          hold,
          holdDetail,
          releasedBy,
        },
        team,
      );
    });
    return { candidates, refusals, cleared: team.cleared };
  }

  /** Every key that may have a candidate, once. */
  async function* steps(): AsyncIterable<string[]> {
    const own = new Set(team.values.keys());
    for (let after = ''; ;) {
      const keys = await origins.keysAfter(after, KEYS_A_STEP);
      if (keys.length === 0) break;
      for (const key of keys) own.delete(key);
      yield keys;
      after = keys.at(-1) as string;
    }
    yield* chunksOf([...own], KEYS_A_STEP);
  }

  return { judge, steps, keysAfter: origins.keysAfter, teamKeys: [...team.values.keys()] };
}

export type OpenRule = Awaited<ReturnType<typeof openRule>>;
