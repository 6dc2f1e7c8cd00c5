import type { Contract } from '#contract/routes.ts';
import { readValue } from '#contract/values/values.ts';
import { notFound } from '#server/platform/errors.ts';
import type { Handlers } from '#server/platform/module.ts';
import { keyText } from '#server/records/keys.ts';
import { openView } from '#server/store/sources/view.ts';
import { readHistory } from './read.ts';
import { searchRegistrations, selectRegistrations } from './search.ts';
import { toWhoisRecord } from './serialise.ts';

const MOST_KEYWORD_MATCHES = 10_000;

export const whoisHandlers = {
  async 'GET /pt/v2/whois'({ services, caller, input }) {
    const view = await openView(services, caller.tenantId);
    const style = { compact: input.compact_record };
    const results = (await readHistory(view, input.query)).map((version) =>
      toWhoisRecord(version, view.namesOf(version.sources), style),
    );
    if (input.history) return { totalRecords: results.length, results };
    if (!results[0]) throw notFound(`A registration for ${input.query.text}`);
    return results[0];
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
    const [latest] = await readHistory(view, input.domain);
    const results = latest ? [toWhoisRecord(latest, view.namesOf(latest.sources))] : [];
    return { totalRecords: results.length, results };
  },
} satisfies Partial<Handlers<Contract>>;
