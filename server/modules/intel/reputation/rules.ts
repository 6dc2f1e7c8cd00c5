import { pages } from '#contract/pages.ts';
import { DAY_MS, toDay } from '#contract/time.ts';
import { unicodeName } from '#contract/values/names.ts';
import { hostOrSelf, type Value } from '#contract/values/values.ts';
import type { MergedProfile } from '#server/modules/intel/profiles/merge-profiles.ts';
import type { Standing } from '#server/modules/intel/standing/standing.ts';
import type { Holder } from '#server/modules/lookup/inherited.ts';
import type { Judgement } from '#server/modules/lookup/judgements.ts';
import type { Dossier } from './dossier.ts';
import type { Hit } from './hit.ts';
import { mentionHits, type WeighedMention } from './mention-rules.ts';

// docs/reference/verdicts.md lists these rules and their points for users.

export interface Facts extends Dossier {
  /** The weightiest first. */
  mentions: WeighedMention[];
  /** Those after the first that come from independent articles. */
  confirming: WeighedMention[];
  /** Of the value itself, as if it were reported today. */
  standing: Standing;
  judgement: Judgement;
  holder: Holder | undefined;
  /** The actors to which intelligence attributes the value itself. */
  actors: MergedProfile[];
  registered: { domain: string; time: number; source: string } | null;
  now: number;
}

type Rule = (facts: Facts) => Hit[];

const NEW_DOMAIN_DAYS = 30;

const intelligence: Rule = ({ mentions, confirming }) => mentionHits(mentions, confirming);

const attribution: Rule = ({ actors: [actor], mentions }) => {
  if (!actor) return [];
  const weight = mentions.find(({ how }) => how === 'exact')?.weight ?? 0;
  const page = pages.profile(actor.id);
  return [
    {
      name: 'Attributed to an actor',
      points: Math.ceil(10 * weight),
      description: actor.title,
      page,
    },
  ];
};

const ANALYST = 'The verdict of an analyst in your organization';

/** Who classified a value and when, as a rule gives it. */
function classifiedBy(judgement: Judgement, subject: string): Partial<Hit> {
  const { classifiedBy: source, classifiedAt: date } = judgement;
  if (source === null || date === null) return {};
  return { source, date, clause: `${source} classified ${subject} on ${toDay(date)}` };
}

const analyst: Rule = ({ judgement }) => {
  const hits: Hit[] = [];
  const origin = { description: ANALYST, ...classifiedBy(judgement, 'it') };
  if (judgement.classification === 'malicious') {
    hits.push({ name: 'Classified as malicious', points: 100, ...origin });
  }
  if (judgement.classification === 'suspicious') {
    hits.push({ name: 'Classified as suspicious', points: 50, ...origin });
  }
  if (judgement.everCompromised) {
    hits.push({ name: 'Has been compromised', points: 20, description: ANALYST });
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
      ...classifiedBy(holder, text),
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
  const { defence } = facts.standing;
  if (defence?.reason !== 'listed' || facts.judgement.classification !== '') return [];
  if (inherited(facts).length > 0) return [];
  return [{ name: 'Known infrastructure', points: -40, description: defence.why }];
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
  benignList,
];

/** Every rule that applies. An analyst's all-clear takes back whatever the others gave. */
export function applyRules(facts: Facts): Hit[] {
  const hits = RULES.flatMap((rule) => rule(facts));
  if (facts.judgement.classification !== 'non_malicious') return hits;
  const allClear = {
    name: 'Classified as non-malicious',
    points: 0 - sumOf(hits),
    description: `${ANALYST}, which overrides the rest`,
    ...classifiedBy(facts.judgement, 'it'),
  };
  return [allClear, ...hits];
}

export function sumOf(hits: readonly Hit[]): number {
  return hits.reduce((sum, { points }) => sum + points, 0);
}
