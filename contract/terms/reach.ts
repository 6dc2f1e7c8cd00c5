import { toMonthName } from '#contract/time.ts';

/** A listed address connected to a service while it had a flaw. */
export interface Reach {
  exposedSince: number;
  at: number;
  address: string;
  port: number;
  /** The actor to whom intelligence attributes the address. */
  actor: string | null;
  /** A name that the machine contacted soon after, and that no machine of ours had before. */
  newName: string | null;
}

/** Such as "3 March", with the year unless it is that of `context`. */
export function dayInWords(time: number, context: number): string {
  const [month, year] = toMonthName(time).split(' ');
  const isSameYear = Number(year) === new Date(context).getUTCFullYear();
  return `${new Date(time).getUTCDate()} ${month}${isSameYear ? '' : ` ${year}`}`;
}

const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });
const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

export function describeReach(reach: Reach, now: number): string {
  const { exposedSince, at, address, actor, newName } = reach;
  const day = new Date(at).getUTCDate();
  const when =
    toMonthName(at) === toMonthName(exposedSince)
      ? `the ${day}${SUFFIXES[ORDINALS.select(day)] ?? 'th'}`
      : dayInWords(at, exposedSince);

  const clauses = [
    `Exposed since ${dayInWords(exposedSince, now)}`,
    `reached by ${address}, ${actor ? `of ${actor}` : 'a listed address'}, on ${when}`,
    ...(newName ? ['then contacted a name never seen here'] : []),
  ];
  return `${clauses.join('; ')}.`;
}
