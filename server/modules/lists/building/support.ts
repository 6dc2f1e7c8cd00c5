// Whether one value meets a rule, and on whose word.
import type { ListRule } from '#contract/routes/intel/list-rule.ts';
import { strictestTlp, type Tlp, TLP_LEVELS, tlpLabel } from '#contract/terms/intel.ts';
import { earliest, latest } from '#contract/time.ts';
import { dateOf, type Statement } from '#server/modules/intel/indicators/statements.ts';
import type { Claim, Standing } from '#server/modules/intel/standing/standing.ts';
import { drawsOnEverything } from '#server/modules/lists/lists.ts';
import type { Candidate } from '#server/modules/lists/tables.ts';
import type { Judgement } from '#server/modules/lookup/judgements.ts';
import type { Placed, TeamInput } from './team-input.ts';

export interface Evidence extends Placed {
  /** All that intelligence says of it. */
  statements: Statement[];
  judgement: Judgement;
  /** Its strictest marking anywhere, if the team has a word on it. */
  marking: Tlp | null;
}

export interface Judging {
  rule: ListRule;
  team: TeamInput;
  /** The statements of the rule's sources, articles and profiles. */
  chosen: Set<Statement>;
  standingOf(claim: Claim): Standing;
  now: number;
}

type Support = Pick<
  Candidate,
  'type' | 'tlp' | 'why' | 'article' | 'reportedAt' | 'validUntil' | 'freshUntil'
>;

export interface Supported extends Support, Placed {
  firstReportedAt: number;
  /** An analyst's block outranks every score. */
  isBlocked: boolean;
}

export const CLEARED = 'Cleared by';
export const UNREPORTED = 'No longer reported, classified or blocked';
const NOT_IN_RULE = 'No longer meets the rule';

/** Importers make context of these. They are held back instead, so that an analyst sees them. */
const UNSAFE = new Set(['private', 'too-wide']);

function isAccusing({ status, reason }: Statement): boolean {
  return status === 'current' || (status === 'context' && UNSAFE.has(reason ?? ''));
}

function hasTag({ rule, team }: Judging, { value, tags, article }: Statement): boolean {
  if (rule.tags.length === 0 || team.tagged.has(value)) return true;
  const own = [...tags, ...article.tags].map((tag) => tag.toLowerCase());
  return (
    team.taggedArticles.has(article.guid) ||
    rule.tags.some((tag) => own.includes(tag.toLowerCase()))
  );
}

function reportSupport(statement: Statement, { freshUntil }: Standing): Support {
  const { type, tlp, article, reportedAt, validUntil } = statement;
  return {
    type,
    tlp,
    why: `Named in “${article.title}”`,
    article: article.guid,
    reportedAt,
    validUntil,
    freshUntil: Number.isFinite(freshUntil) ? freshUntil : null,
  };
}

function teamSupports(evidence: Evidence, judging: Judging, drawn: Statement[]): Support[] {
  const { rule, team, now } = judging;
  const { value, type, judgement, marking: tlp } = evidence;
  const { classification, classifiedBy, classifiedAt } = judgement;
  const lasting = { type, tlp, article: null, validUntil: null, freshUntil: null };
  const supports: Support[] = [];

  const block = team.blocks.get(value);
  if (block && (block.expiresAt ?? Infinity) > now) {
    const { blockedBy, blockedAt: reportedAt, expiresAt: end, note } = block;
    const why = `Blocked by ${blockedBy}${note && `: ${note}`}`;
    supports.push({ ...lasting, why, reportedAt, validUntil: end, freshUntil: end });
  }

  const project = team.projectOf.get(value);
  const isTagged = team.tagged.has(value);
  const isDrawn =
    drawn.some(({ role }) => role === 'indicator') ||
    ((drawsOnEverything(rule) || project !== undefined) && (isTagged || rule.tags.length === 0));
  if (!isDrawn) return supports;

  // With a least score, the score decides on whatever else the team has marked.
  const isScored = rule.minScore !== null;
  const reportedAt = classifiedAt ?? 0;
  if (classification === 'malicious' || (isScored && classification === 'suspicious')) {
    const why = `Classified as ${classification} by ${classifiedBy ?? 'an analyst'}`;
    supports.push({ ...lasting, why, reportedAt });
  } else if (isScored && drawn.length === 0 && (project !== undefined || isTagged)) {
    const why = project === undefined ? 'Tagged by an analyst' : `In the project “${project}”`;
    supports.push({ ...lasting, why, reportedAt });
  }
  return supports;
}

function whyUnsupported({ value, statements }: Evidence, { team, standingOf }: Judging): string {
  if (team.blocks.has(value)) return 'Its block expired';
  const [newest] = statements.toSorted((a, b) => b.reportedAt - a.reportedAt);
  if (!newest) return UNREPORTED;
  return standingOf(newest).discount?.why ?? NOT_IN_RULE;
}

/** Null, for never, if any of them is. */
function lastOf(times: (number | null)[]): number | null {
  return times.includes(null) ? null : latest(times);
}

/** The value as a list would hold it, or why the rule does not take it. */
export function findSupport(evidence: Evidence, judging: Judging): Supported | string {
  const { rule, team, chosen, standingOf } = judging;
  const { key, value, statements, judgement } = evidence;
  if (judgement.classification === 'non_malicious') {
    return `${CLEARED} ${judgement.classifiedBy ?? 'an analyst'}`;
  }
  if (standingOf(evidence).defence?.reason === 'cleared') return `${CLEARED} an analyst`;

  const drawn = statements.filter(
    (each) => (chosen.has(each) || team.projectOf.has(value)) && hasTag(judging, each),
  );
  const reports = drawn.filter(isAccusing).flatMap((statement) => {
    const standing = standingOf(statement);
    return standing.weight > 0 ? reportSupport(statement, standing) : [];
  });
  reports.sort((a, b) => b.reportedAt - a.reportedAt);

  const all = [...teamSupports(evidence, judging, drawn), ...reports];
  if (all.length === 0) return whyUnsupported(evidence, judging);
  const most = TLP_LEVELS.indexOf(rule.maxTlp);
  const open = all.filter(({ tlp }) => TLP_LEVELS.indexOf(tlp ?? 'clear') <= most);
  if (open.length === 0) return `Its marking is stricter than ${tlpLabel(rule.maxTlp)}`;
  const supports = open.filter(({ type }) => rule.types.length === 0 || rule.types.includes(type));
  const [first] = supports;
  if (!first) return NOT_IN_RULE;

  const reportedAt = Math.max(...supports.map((each) => each.reportedAt));
  const firstDates = statements
    .filter(isAccusing)
    .map((each) => dateOf(each) ?? each.article.importedAt);
  return {
    key,
    value,
    type: first.type,
    why: first.why,
    article: first.article,
    tlp: strictestTlp(supports.map(({ tlp }) => tlp)),
    reportedAt,
    firstReportedAt:
      earliest([...firstDates, ...supports.map((each) => each.reportedAt || null)]) ?? judging.now,
    validUntil: lastOf(supports.map(({ validUntil }) => validUntil)),
    freshUntil: lastOf(supports.map(({ freshUntil }) => freshUntil)),
    isBlocked:
      team.blocks.has(value) && (team.blocks.get(value)?.expiresAt ?? Infinity) > judging.now,
  };
}
