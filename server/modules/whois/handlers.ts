import type { Contract } from '#contract/routes.ts';
import type { NotRegistered, WhoisRecord } from '#contract/routes/lookup/whois.ts';
import { readValue, type Value } from '#contract/values/values.ts';
import { AppError, notFound } from '#server/platform/errors.ts';
import type { Handlers } from '#server/platform/module.ts';
import { keyText } from '#server/records/keys.ts';
import { openView, type TenantView } from '#server/store/sources/view.ts';
import { readCurrent } from './read.ts';
import { searchRegistrations, selectRegistrations } from './search.ts';
import { toNotRegistered, toWhoisRecord } from './serialise.ts';

const MOST_KEYWORD_MATCHES = 10_000;

async function describeHistory(
  view: TenantView,
  value: Value,
  compact = false,
): Promise<{ results: WhoisRecord[]; notRegistered?: NotRegistered }> {
  const current = (await readCurrent(view, [value])).get(value.text);
  const versions = current ? [...current.versions, ...current.ended] : [];
  const results = versions.map((version) =>
    toWhoisRecord(version, view.namesOf(version.sources), { compact }),
  );
  if (current?.state !== 'not-registered') return { results };
  const { absence } = current;
  return { results, notRegistered: toNotRegistered(absence, view.namesOf([absence.source])) };
}

export const whoisHandlers = {
  async 'GET /pt/v2/whois'({ services, caller, input }) {
    const view = await openView(services, caller.tenantId);
    const { results, notRegistered } = await describeHistory(
      view,
      input.query,
      input.compact_record,
    );
    if (input.history) return { totalRecords: results.length, results, notRegistered };
    if (results[0]) return { ...results[0], notRegistered };

    if (!notRegistered) throw notFound(`A registration for ${input.query.text}`);
    const { domain, lastSeen } = notRegistered;
    throw new AppError('not_found', `${domain} is not registered, as of ${lastSeen}.`);
  },

  async 'GET /pt/v2/whois/search'({ services, caller, input }) {
    const view = await openView(services, caller.tenantId);
    const { field, query, sort, filter, ...listing } = input;
    const found = await searchRegistrations(
      view,
      { field, query },
      { ...listing, contains: filter, sort: sort === 'domain' ? 'subject' : sort },
    );
    const results = found.results.map(({ version, ...match }) => ({
      ...toWhoisRecord(version, view.namesOf(version.sources)),
      ...match,
    }));
    return { totalRecords: found.total, partial: found.partial, results };
  },

  async 'GET /pt/v2/whois/search/keyword'({ services, caller, input: { query } }) {
    const view = await openView(services, caller.tenantId);
    const { selection, partial } = await selectRegistrations(view, 'keyword', query);
    const { total, records } = await view.sightings.list(selection, { size: MOST_KEYWORD_MATCHES });
    const matches = new Map(
      records.map(({ subject, attribute }) => [
        attribute + subject,
        {
          fieldMatch: attribute,
          matchType: readValue(keyText(subject))?.type ?? 'domain',
          focusPoint: keyText(subject),
        },
      ]),
    );
    const results = [...matches.values()];
    return { queryValue: query, partial: partial || total > records.length, results };
  },

  async 'GET /v1/whois/:domain'({ services, caller, input }) {
    const view = await openView(services, caller.tenantId);
    const history = await describeHistory(view, input.domain);
    const results = history.results.slice(0, 1);
    return { ...history, totalRecords: results.length, results };
  },
} satisfies Partial<Handlers<Contract>>;
