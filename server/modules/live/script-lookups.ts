import { setTimeout as sleep } from 'node:timers/promises';
import type { ProviderAnswer } from '#contract/routes/data/live.ts';
import { isUnderWay, type Topic } from '#contract/terms/live.ts';
import { readValue } from '#contract/values/values.ts';
import { asNumber, asTexts } from '#server/lib/json.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { Lookup } from '#server/platform/module.ts';
import type { Services } from '#server/platform/services.ts';
import { answersAbout } from './answers.ts';
import { requestAnswers } from './requests.ts';

const TOPICS_OF_ROUTE: Record<string, Topic[]> = {
  'GET /pt/v2/dns/passive': ['dns'],
  'GET /pt/v2/dns/passive/unique': ['dns'],
  'GET /pt/v2/enrichment/subdomains': ['dns', 'certificates'],
  'GET /pt/v2/whois': ['registration'],
  'GET /pt/v2/ssl-certificate/history': ['certificates'],
  'GET /pt/v2/services': ['hosts'],
  'GET /pt/v2/host-attributes/components': ['hosts'],
  'GET /pt/v2/host-attributes/trackers': ['hosts'],
  'GET /pt/v2/host-attributes/cookies': ['hosts'],
  'GET /pt/v2/host-attributes/pairs': ['hosts'],
};
const DEFAULT_WAIT_SECONDS = 7;
const LONGEST_WAIT_SECONDS = 120;
const POLL_MS = 40;

function mayEndBy(deadline: number, { state, expectedAt }: ProviderAnswer): boolean {
  return expectedAt ? Date.parse(expectedAt) < deadline : isUnderWay(state);
}

/**
 * Asks the providers for a script's lookup and waits for them, up to its `timeout`. Returns those
 * that gave no whole answer. The dashboard asks by a route of its own and never waits.
 */
export async function askForScript(
  services: Services,
  caller: Caller,
  { route, focus, input }: Lookup,
): Promise<string | undefined> {
  const topics = TOPICS_OF_ROUTE[route];
  const value = topics && readValue(focus[0] ?? '');
  const seconds = Math.min(asNumber(input.timeout) ?? DEFAULT_WAIT_SECONDS, LONGEST_WAIT_SECONDS);
  if (caller.via !== 'key' || !value || seconds === 0) return undefined;

  const deadline = Date.now() + seconds * 1000;
  const wanted = asTexts(input.sources).map((name) => name.trim().toLowerCase());
  const pairings = await requestAnswers(services, {
    tenantId: caller.tenantId,
    values: [value],
    priority: 'person',
    reason: `API lookup by ${caller.username}`,
    topics,
    only: ({ name }) => wanted.length === 0 || wanted.includes(name),
  });
  if (pairings.length === 0) return undefined;

  const asked = pairings.map(({ source }) => source.name);
  for (;;) {
    const lacking = (await answersAbout(services, caller.tenantId, value))
      .filter(({ provider }) => asked.includes(provider))
      .filter(({ state }) => !['found', 'empty', 'not-asked'].includes(state));
    if (Date.now() >= deadline || !lacking.some((answer) => mayEndBy(deadline, answer))) {
      const said = lacking.map(
        ({ provider, state }) => `${provider}: ${isUnderWay(state) ? 'no answer yet' : state}`,
      );
      return said.join(', ') || undefined;
    }
    await sleep(POLL_MS);
  }
}
