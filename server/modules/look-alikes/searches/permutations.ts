// The answers stay with their questions and never become sightings: nobody but Spoor asked.
import { randomBytes } from 'node:crypto';
import { DAY_MS } from '#contract/time.ts';
import { splitName } from '#contract/values/domains.ts';
import { readName } from '#contract/values/names.ts';
import type { JsonObject } from '#server/lib/json.ts';
import { askerOf } from '#server/modules/live/asker.ts';
import type { ProviderSource } from '#server/modules/live/catalogue.ts';
import { withQueriesNoted } from '#server/modules/live/noted.ts';
import { findWithheld } from '#server/modules/live/withheld.ts';
import { isSomewhere } from '#server/modules/look-alikes/scoring/signs.ts';
import type { Question } from '#server/modules/look-alikes/tables.ts';
import { bit } from '#server/platform/db/sql.ts';
import type { Outbound } from '#server/platform/outbound/outbound.ts';
import type { Services } from '#server/platform/services.ts';
import type { ProviderCall } from '#server/providers/provider.ts';
import type { Resolution } from '#server/records/dns-resolution.ts';
import { asDomain, FOLLOWED } from './plan.ts';

const WEEK_MS = 7 * DAY_MS;
/** The same for as long as the server runs, so that a resolver's cache answers it. */
const UNREGISTERED_LABEL = `spoor-${randomBytes(8).toString('hex')}`;

/** Some registries and resolvers give an address for any name that does not exist. */
async function isCatchAll(outbound: Outbound, addresses: string[], control: string) {
  const given = await outbound.dns(control, 'A');
  return addresses.some((address) => given.includes(address));
}

async function* ask({ outbound, subject }: ProviderCall): AsyncIterable<JsonObject[]> {
  yield [await resolve(outbound, subject.text)];
}

async function resolve(outbound: Outbound, name: string): Promise<Resolution> {
  const [A, NS, mail] = await Promise.all([
    outbound.dns(name, 'A'),
    outbound.dns(name, 'NS'),
    outbound.dns(name, 'MX'),
  ]);

  if (A.length > 0 && NS.length === 0) {
    const control = `${UNREGISTERED_LABEL}.${splitName(name).suffix}`;
    if (await isCatchAll(outbound, A, control)) return { A: [], NS: [], MX: [] };
  }
  const AAAA = A.length + NS.length > 0 ? await outbound.dns(name, 'AAAA') : [];
  // A mail server with no name says that the domain takes no mail (RFC 7505).
  const MX = mail.flatMap((record) => readName(record.split(' ')[1] ?? '') ?? []);
  return { A: A.sort(), AAAA: AAAA.sort(), NS: NS.sort(), MX: MX.sort() };
}

export async function resolvePermutation(
  services: Services,
  source: ProviderSource,
  question: Question,
): Promise<Partial<Question>> {
  const { tenantId, subject, rank } = question;
  const value = asDomain(subject);
  if ((await findWithheld(services, tenantId, [value])).size > 0) {
    return { dueAt: Date.now() + DAY_MS };
  }

  const resolving = withQueriesNoted(services.workspace, {
    ...source,
    service: { ...source.service, ask },
  });
  const { items, message } = await askerOf(services).ask(
    resolving,
    value,
    'Search for look-alikes',
  );
  const now = Date.now();
  const records = items[0] as Resolution | undefined;
  if (!records) return { error: message, dueAt: now + DAY_MS };

  const { A = [], AAAA = [], MX = [], NS = [] } = records;
  const isAlive = [...A, ...AAAA, ...MX].some(isSomewhere);
  const foundAt = question.foundAt ?? (isAlive || NS.length > 0 ? now : null);
  const isFollowed = foundAt !== null || rank === FOLLOWED;
  return {
    error: null,
    answer: JSON.stringify(records),
    answeredAt: now,
    foundAt,
    aliveAt: question.aliveAt ?? (isAlive ? now : null),
    dueAt: now + (isFollowed ? DAY_MS : WEEK_MS),
    unread: bit(
      question.unread === 1 || (isFollowed && JSON.stringify(records) !== question.answer),
    ),
  };
}
