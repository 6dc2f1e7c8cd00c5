// Whether a reported value counts now, and why not. Verdicts, matches, exports and previews ask here.
import { setImmediate as letOthersIn } from 'node:timers/promises';
import type { Classification } from '#contract/terms/classification.ts';
import type { Discount, IndicatorStatus } from '#contract/terms/intel.ts';
import { toMonthName } from '#contract/time.ts';
import { findWarnings, isBenign } from '#server/modules/intel/indicators/warnings.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { lastClassifiedAt, loadJudgements } from '#server/modules/lookup/judgements.ts';
import { chunksOf } from '#server/platform/db/sql.ts';
import { accusedHost, type Innocence, isDoubtful } from '#server/records/innocent/innocence.ts';
import type { TypedValue } from '#server/records/intel.ts';
import { type ChosenPeriods, chosenPeriods, periodOf, weightAtAge } from './ageing.ts';
import { findInnocent } from './innocent-hosts.ts';
import { fetchDaysStamp } from './listings.ts';

/** What one article says of a value. A `Statement` is one; a bare value stands for a report of today. */
export interface Claim extends TypedValue {
  status?: IndicatorStatus;
  sourceId?: number;
  reportedAt?: number;
  validUntil?: number | null;
}

interface Discounted {
  reason: Discount;
  /** The reason in words. */
  why: string;
}

export interface Standing {
  /** Nothing discounts the claim, or an analyst has classified the value as a threat all the same. */
  counts: boolean;
  /** The first thing that discounts the claim. */
  discount: Discounted | null;
  /** What speaks for the value itself, whoever reports it and whenever. */
  defence: Discounted | null;
  /** An analyst has classified the value as malicious or suspicious. */
  isConfirmed: boolean;
  /** The share of its points that age has left, from 0 to 1. */
  weight: number;
  /** When it expires or has faded. Infinity if it never does. */
  freshUntil: number;
  /** Only a popular parent domain or a list of open resolvers discounts it, and no analyst has looked. */
  needsReview: boolean;
}

/** What is known of a value apart from any report. Most values have none of it. */
interface Background {
  classification?: Classification;
  innocence?: Innocence;
  benignList?: string;
}

const VALUES_A_STEP = 5000;

const BY_STATUS: Record<Exclude<IndicatorStatus, 'current'>, string> = {
  context: 'Named as context, not as an indicator',
  revoked: 'Named in intelligence, but revoked',
  expired: 'Named in intelligence, but expired',
  benign: 'Its publisher lists it as benign',
};

export function noLongerCounted(reportedAt: number): string {
  return `Reported in ${toMonthName(reportedAt)}; no longer counted`;
}

function describeInnocence({ kind, site, isSubdomain }: Innocence): string {
  if (kind === 'resolver') return 'A public DNS resolver';
  if (kind === 'platform') return 'A shared platform';
  return isSubdomain ? `A subdomain of the popular site ${site}` : 'A popular site';
}

function defenceOf({ classification, innocence, benignList }: Background): Discounted | null {
  if (classification === 'non_malicious') {
    return { reason: 'cleared', why: 'Cleared by an analyst' };
  }
  if (innocence) return { reason: innocence.kind, why: describeInnocence(innocence) };
  return benignList ? { reason: 'listed', why: `On the warning list “${benignList}”` } : null;
}

async function readBackgrounds(intel: IntelView, values: TypedValue[]) {
  const hosts = values.map(accusedHost);
  const named = [...new Set(hosts.filter((host) => host !== null))];
  const texts = [...new Set([...values.map(({ value }) => value), ...named])];
  const innocent = await findInnocent(intel, named);
  const warnings = await findWarnings(intel, texts);
  const judgementOf = await loadJudgements(intel.services, intel.tenantId, texts);

  return values.map(({ value }, index): [string, Background] => {
    const host = hosts[index] ?? value;
    const found = innocent.get(host);
    const isTenant = found === 'tenant';
    // A list of a cloud's domains does not vouch for that cloud's tenants.
    const list = warnings.get(host)?.find((each) => isBenign(each) && (each.isExact || !isTenant));
    const background = {
      classification: judgementOf(value).classification || judgementOf(host).classification,
      innocence: isTenant ? undefined : found,
      benignList: list?.name,
    };
    return [value, background];
  });
}

function judge(
  claim: Claim,
  background: Background,
  periods: ChosenPeriods,
  now: number,
): Standing {
  const { type, status = 'current', sourceId = null, reportedAt = now, validUntil = null } = claim;
  const { classification, innocence } = background;
  const period = periodOf(periods, type, sourceId);
  // A publisher's own expiry takes the place of ageing.
  const weight =
    validUntil === null ? weightAtAge(now - reportedAt, period) : Number(now < validUntil);

  const defence = defenceOf(background);
  let discount = status === 'current' ? defence : { reason: status, why: BY_STATUS[status] };
  if (!discount && weight === 0) {
    discount = { reason: 'faded', why: noLongerCounted(reportedAt) };
  }

  const isConfirmed = classification === 'malicious' || classification === 'suspicious';
  const isUndecided = discount?.reason === innocence?.kind && weight > 0 && !isConfirmed;
  return {
    counts: isConfirmed || !discount,
    discount,
    defence,
    isConfirmed,
    weight,
    freshUntil: validUntil ?? reportedAt + period,
    needsReview: isUndecided && innocence !== undefined && isDoubtful(innocence),
  };
}

/**
 * Reads what bears on these values, in steps, and returns a way to judge any claim about one of
 * them. A value counts while any claim about it does.
 */
export async function loadStandings(
  intel: IntelView,
  values: readonly TypedValue[],
): Promise<(claim: Claim) => Standing> {
  const periods = await chosenPeriods(intel);
  const backgrounds = new Map<string, Background>();
  for (const some of chunksOf(values, VALUES_A_STEP)) {
    for (const [value, background] of await readBackgrounds(intel, some)) {
      if (Object.values(background).some(Boolean)) backgrounds.set(value, background);
    }
    if (values.length > VALUES_A_STEP) await letOthersIn();
  }
  const now = Date.now();
  return (claim) => judge(claim, backgrounds.get(claim.value) ?? {}, periods, now);
}

/** Differs after any change to standings that no import records: verdicts, periods, feeds. */
export async function standingsStamp(intel: IntelView): Promise<string> {
  return JSON.stringify([
    await lastClassifiedAt(intel.services, intel.tenantId),
    [...(await chosenPeriods(intel))],
    await fetchDaysStamp(intel.db, intel.sourceIds),
  ]);
}
