import { toDay } from '#contract/time.ts';
import type { SeenRegistration } from './evidence.ts';
import { checkEach, type Hit, type Insight, timeLeft, warning } from './insight.ts';

const NEEDS = "the domain's WHOIS or RDAP record";

type Flaw = Pick<Hit, 'title'> & Partial<Hit>;

function byExpiry(
  test: (seen: SeenRegistration, expires: number, now: number) => Flaw | null,
): Insight['check'] {
  return ({ registrations, now }) =>
    checkEach(
      registrations.filter(({ expires }) => expires !== null),
      (seen) => {
        const expires = seen.expires ?? 0;
        const flaw = test(seen, expires, now);
        if (!flaw) return null;
        const detail = `The registration runs until ${toDay(expires)}`;
        const subject = `registration:${toDay(expires)}`;
        return { subject, fix: 'Renew the domain', certainty: 'confirmed', seen, detail, ...flaw };
      },
    );
}

export const registrationInsights: Insight[] = [
  {
    id: 501,
    name: 'Expired domains',
    priority: 'high',
    description:
      'The registration has run out. After a short grace period **anyone can buy the ' +
      'domain**, and with it its mail, its password resets and the trust of its visitors.',
    remediation:
      'Renew it at once. If it was given up on purpose, remove what still refers to it and dismiss the asset.',
    needs: NEEDS,
    check: byExpiry((seen, expires, now) => {
      if (timeLeft(seen, expires, now) >= 0) return null;
      const day = toDay(expires);
      const flaw = { subject: `lapsed:${day}`, title: `Domain expired on ${day}`, since: expires };
      if (seen.lastSeen > expires) return flaw;
      const note = 'The record is from before that date, so the domain may have been renewed.';
      return { ...flaw, certainty: 'potential', note };
    }),
  },
  {
    id: 502,
    name: 'Domains that expire within 30 days',
    priority: 'medium',
    description:
      'The registration ends within **30 days**. If it lapses, the website and mail stop on that day.',
    remediation: 'Renew it, turn on automatic renewal, and check the payment details on file.',
    needs: NEEDS,
    check: byExpiry((seen, expires, now) => {
      const found = warning(seen, expires, now);
      return found && { ...found, title: `Domain expires on ${toDay(expires)}` };
    }),
  },
  {
    id: 503,
    name: 'Domains with no transfer lock',
    priority: 'low',
    description:
      'The registry shows no `TransferProhibited` status, so someone who obtains the transfer code can move the domain to another registrar.',
    remediation:
      'Turn on the transfer lock at the registrar. Some country registries have none; accept the finding for those.',
    needs: NEEDS,
    check: ({ registrations }) =>
      checkEach(
        registrations.filter(({ statuses }) => statuses.length > 0),
        (seen) =>
          !seen.statuses.some((status) => /transfer\W?prohibited|(?<!un)locked/i.test(status)) && {
            subject: 'transfer-lock',
            title: 'Domain has no transfer lock',
            fix: 'Lock the domain against transfer',
            certainty: 'confirmed',
            seen,
            detail: `Status: ${seen.statuses.join(', ')}`,
          },
      ),
  },
  {
    id: 504,
    name: 'Domains that are not registered',
    priority: 'high',
    description:
      'The registry has no record of the domain, so **anyone can register it** and receive its mail and its visitors.',
    remediation:
      'Register it. If it was given up on purpose, remove what still refers to it and dismiss the asset.',
    needs: NEEDS,
    check: ({ registrations }) =>
      checkEach(registrations, (seen) => {
        if (!seen.notRegistered) return null;
        return {
          subject: 'not-registered',
          title: 'Domain is not registered',
          fix: 'Register the domain',
          certainty: 'confirmed',
          seen,
          detail: `The registry had no match on ${toDay(seen.lastSeen)}`,
        };
      }),
  },
];
