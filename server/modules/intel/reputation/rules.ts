import { pages } from '#contract/pages.ts';
import type { MentionWay, Tlp } from '#contract/terms/intel.ts';
import { DAY_MS } from '#contract/time.ts';
import { unicodeName } from '#contract/values/names.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import { groupBy } from '#server/lib/group-by.ts';
import type { Mention } from '#server/modules/intel/indicators/mentions.ts';
import { isBenign } from '#server/modules/intel/indicators/warnings.ts';
import type { MergedProfile } from '#server/modules/intel/profiles/merge-profiles.ts';
import type { Holder } from '#server/modules/lookup/inherited.ts';
import type { Judgement } from '#server/modules/lookup/judgements.ts';
import type { Dossier } from './dossier.ts';

// docs/intelligence.md lists these rules and their points for users.

export interface Facts extends Dossier {
  judgement: Judgement;
  holder: Holder | undefined;
  /** The actors to which intelligence attributes the value itself. */
  actors: MergedProfile[];
  registered: { domain: string; time: number; source: string } | null;
  now: number;
}

export interface Hit {
  name: string;
  points: number;
  description: string;
  /** A page of the dashboard. */
  page?: string;
  source?: string;
  date?: number | null;
  tlp?: Tlp | null;
}

type Rule = (facts: Facts) => Hit[];

const NEW_DOMAIN_DAYS = 30;
const MOST_CONFIRMATIONS = 3;

const MENTION_RULES: Record<MentionWay, [name: string, points: number]> = {
  exact: ['Named in intelligence', 75],
  host: ['Its host is named in intelligence', 60],
  parent: ['A parent domain is named in intelligence', 60],
  block: ['In a block named in intelligence', 50],
  address: ['Resolves to an address named in intelligence', 35],
  url: ['Hosts a URL named in intelligence', 50],
};

function citing(mention: Mention, name: string, points: number): Hit {
  const { article, how, value, tlp } = mention;
  return {
    name,
    points,
    description: how === 'exact' ? article.title : `${value}, in ${article.title}`,
    page: pages.article(article.guid),
    source: article.publisher ?? mention.source,
    date: article.published ?? mention.firstSeen,
    tlp,
  };
}

/** A page on a shared site does not count against the site. */
const counts = ({ how, checkable, status }: Mention): boolean =>
  status === 'current' && (how !== 'url' || checkable);

/** The closest tie scores in full, and each further article confirms it a little. */
const intelligence: Rule = ({ mentions }) => {
  const [closest, ...others] = mentions.filter(counts);
  if (!closest) return [];
  const further = groupBy(others, ({ article }) => article.id);
  further.delete(closest.article.id);
  const confirming = [...further.values()].slice(0, MOST_CONFIRMATIONS);
  return [
    citing(closest, ...MENTION_RULES[closest.how]),
    ...confirming.map(([mention]) => citing(mention, 'Named in a further article', 5)),
  ];
};

/** What was considered and gave nothing, so that a low score can be understood too. */
const withoutEffect: Rule = ({ mentions }) => {
  if (mentions.some(counts)) return [];
  const lapsed = mentions.find(({ how, status }) => how === 'exact' && status !== 'current');
  if (lapsed) return [citing(lapsed, `Named in intelligence, but ${lapsed.status}`, 0)];
  const page = mentions.find(({ how, status }) => how === 'url' && status === 'current');
  return page ? [citing(page, 'A page on this site is named in intelligence', 0)] : [];
};

const attribution: Rule = ({ actors: [actor] }) => {
  if (!actor) return [];
  const page = pages.profile(actor.id);
  return [{ name: 'Attributed to an actor', points: 10, description: actor.title, page }];
};

const analyst: Rule = ({ judgement }) => {
  const hits: Hit[] = [];
  const description = 'The verdict of an analyst in your organization';
  if (judgement.classification === 'malicious') {
    hits.push({ name: 'Classified as malicious', points: 100, description });
  }
  if (judgement.classification === 'suspicious') {
    hits.push({ name: 'Classified as suspicious', points: 50, description });
  }
  if (judgement.everCompromised) {
    hits.push({ name: 'Has been compromised', points: 20, description });
  }
  return hits;
};

function holderLabel(value: Value, holder: string): string {
  if (holder.includes('/')) return 'Its block';
  return hostOrSelf(value).text === holder ? 'Its host' : 'A parent domain';
}

/** An all-clear is not handed down: a harmless site can serve a harmful page. */
const inherited: Rule = ({ value, judgement, holder }) => {
  if (!holder || holder.classification === 'non_malicious' || judgement.classification) return [];
  const { text, classification } = holder;
  return [
    {
      name: `${holderLabel(value, text)} is classified as ${classification}`,
      points: classification === 'malicious' ? 75 : 50,
      description: text,
      page: pages.lookup(text),
    },
  ];
};

const sinkhole: Rule = ({ addresses, value }) => {
  const held = addresses.find(({ warnings }) => warnings.some(({ role }) => role === 'sinkhole'));
  if (!held) return [];
  const description = `${held.address} is on a list of sinkholes`;
  const page = pages.lookup(value.text, 'resolutions');
  return [{ name: 'Resolves to a sinkhole', points: 25, description, page }];
};

const newDomain: Rule = ({ registered, now }) => {
  if (!registered || now - registered.time > NEW_DOMAIN_DAYS * DAY_MS) return [];
  const { domain, time: date, source } = registered;
  const description = `${domain} was registered less than ${NEW_DOMAIN_DAYS} days ago`;
  const page = pages.lookup(domain, 'whois');
  return [{ name: 'Newly registered', points: 20, description, page, source, date }];
};

const dynamicDns: Rule = ({ judgement, warnings }) => {
  const list = warnings.find(({ role }) => role === 'dynamic-dns');
  if (!(judgement.dynamicDns ?? list)) return [];
  const description = judgement.dynamicDns ? 'Flagged by an analyst' : `On “${list?.name}”`;
  return [{ name: 'Dynamic DNS', points: 10, description }];
};

const lookAlike: Rule = ({ value }) => {
  const shown = value.type === 'domain' ? unicodeName(value.text) : null;
  if (!shown) return [];
  return [
    { name: 'International name', points: 10, description: `Browsers may show it as ${shown}` },
  ];
};

const benignList: Rule = (facts) => {
  const list = facts.warnings.find(isBenign);
  if (!list || facts.judgement.classification !== '' || inherited(facts).length > 0) return [];
  return [{ name: 'Known infrastructure', points: -40, description: `On “${list.name}”` }];
};

const RULES = [
  analyst,
  inherited,
  intelligence,
  attribution,
  sinkhole,
  newDomain,
  dynamicDns,
  lookAlike,
  withoutEffect,
  benignList,
];

/** Every rule that applies. An analyst's all-clear takes back whatever the others gave. */
export function applyRules(facts: Facts): Hit[] {
  const hits = RULES.flatMap((rule) => rule(facts));
  if (facts.judgement.classification !== 'non_malicious') return hits;
  const description = 'The verdict of an analyst in your organization, which overrides the rest';
  return [{ name: 'Classified as non-malicious', points: 0 - sumOf(hits), description }, ...hits];
}

export function sumOf(hits: readonly Hit[]): number {
  return hits.reduce((sum, { points }) => sum + points, 0);
}
