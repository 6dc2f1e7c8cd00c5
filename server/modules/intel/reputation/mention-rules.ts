import { pages } from '#contract/pages.ts';
import type { DatePrecision, MentionWay } from '#contract/terms/intel.ts';
import { toDay, toMonthName } from '#contract/time.ts';
import { byCloseness, type Mention } from '#server/modules/intel/indicators/mentions.ts';
import { noLongerCounted, type Standing } from '#server/modules/intel/standing/standing.ts';
import type { Hit } from './hit.ts';

// The rules that rest on what intelligence names.

/** A mention with what it is worth today. */
export interface WeighedMention extends Mention {
  points: number;
  weight: number;
  /** Why it gives no points, if something discounts it. */
  why: string | null;
}

const CONFIRMATION_POINTS = 5;

const WAYS: Record<MentionWay, { name: string; points: number; subject: string }> = {
  exact: { name: 'Named in intelligence', points: 75, subject: 'it' },
  host: { name: 'Its host is named in intelligence', points: 60, subject: 'its host' },
  parent: {
    name: 'A parent domain is named in intelligence',
    points: 60,
    subject: 'a parent domain',
  },
  block: { name: 'In a block named in intelligence', points: 50, subject: 'its block' },
  address: {
    name: 'Resolves to an address named in intelligence',
    points: 35,
    subject: 'its address',
  },
  url: { name: 'Hosts a URL named in intelligence', points: 50, subject: 'a URL on it' },
};

/** A benign warning list is no reason here: it takes points off by a rule of its own. */
function whyDiscounted(mention: Mention, { discount }: Standing, own: Standing): string | null {
  // A page on a shared site does not count against the site.
  if (mention.how === 'url' && !mention.checkable && mention.status === 'current') {
    return 'A page on this site is named in intelligence';
  }
  if (mention.how === 'exact') {
    return discount?.reason === 'listed' ? null : (discount?.why ?? null);
  }
  if (discount && discount.reason !== 'listed') {
    const isAboutTheReport = discount.reason === 'faded' || discount.reason === mention.status;
    if (isAboutTheReport) return discount.why;
    return `${WAYS[mention.how].name}, but is ${lowerFirst(discount.why)}`;
  }
  return own.defence?.reason === 'listed' ? null : (own.defence?.why ?? null);
}

const lowerFirst = (text: string): string => text.charAt(0).toLowerCase() + text.slice(1);

/** `own` is the standing of the value that was asked about, which differs from a parent's. */
export function weighMention(mention: Mention, standing: Standing, own: Standing): WeighedMention {
  const faded = standing.weight === 0 ? noLongerCounted(mention.reportedAt) : null;
  const why = whyDiscounted(mention, standing, own) ?? faded;
  const weight = why ? 0 : standing.weight;
  return { ...mention, why, weight, points: Math.ceil(WAYS[mention.how].points * weight) };
}

/** The weightiest first, and of equals the closest, then the latest with a date. */
export function byWeight(a: WeighedMention, b: WeighedMention): number {
  const isContext = ({ role }: Mention): number => Number(role === 'context');
  return (
    b.points - a.points ||
    byCloseness(a, b) ||
    isContext(a) - isContext(b) ||
    Number(b.isDated) - Number(a.isDated) ||
    b.reportedAt - a.reportedAt
  );
}

function citing(mention: WeighedMention, name: string, points: number): Hit {
  const { article, how, value, tlp, isDated, reportedAt } = mention;
  return {
    name,
    points,
    description: how === 'exact' ? article.title : `${value}, in ${article.title}`,
    page: pages.article(article.guid),
    source: article.publisher ?? mention.source,
    date: isDated ? reportedAt : null,
    datePrecision: precisionOf(mention),
    tlp,
  };
}

function precisionOf({ reportedAt, article }: Mention): DatePrecision {
  return reportedAt === article.published ? article.datePrecision : 'day';
}

/** Such as "Example CERT named its host on 2024-02-04". */
function reported(mention: Mention): string {
  const { article, source, how, isDated, reportedAt } = mention;
  const named = `${article.publisher ?? source} named ${WAYS[how].subject}`;
  if (!isDated) return `${named} in an undated article, imported on ${toDay(reportedAt)}`;
  const isMonth = precisionOf(mention) === 'month';
  return `${named} ${isMonth ? `in ${toMonthName(reportedAt)}` : `on ${toDay(reportedAt)}`}`;
}

function discountedClause(mention: Mention, why: string): string {
  const { article, source, how, reportedAt } = mention;
  if (why !== noLongerCounted(reportedAt)) {
    return `${why}; not counted, though ${reported(mention)}`;
  }
  return `${why} (${how === 'exact' ? (article.publisher ?? source) : reported(mention)})`;
}

/** The weightiest mention scores in full, and each independent article confirms it a little. */
export function mentionHits(mentions: WeighedMention[], confirming: WeighedMention[]): Hit[] {
  const [first] = mentions;
  if (!first) return [];
  // It gives nothing, and is shown so that a low score can be understood too.
  if (first.why) {
    return [{ ...citing(first, first.why, 0), clause: discountedClause(first, first.why) }];
  }

  const fading = first.weight < 1 ? ', and the report is fading' : '';
  const name = WAYS[first.how].name + (fading && ', but fading');
  return [
    { ...citing(first, name, first.points), clause: reported(first) + fading },
    ...confirming.map((mention) =>
      citing(
        mention,
        'Named in a further article',
        Math.ceil(CONFIRMATION_POINTS * mention.weight),
      ),
    ),
  ];
}
