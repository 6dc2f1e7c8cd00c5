import type { Contract } from '#contract/routes.ts';
import type { CertificateRecord } from '#contract/routes/lookup/certificates.ts';
import { toIsoTime } from '#contract/time.ts';
import { notFound } from '#server/platform/errors.ts';
import { pageInMemory } from '#server/platform/http/paging.ts';
import type { Handlers } from '#server/platform/module.ts';
import { keyText } from '#server/records/keys.ts';
import { openView, type TenantView } from '#server/store/sources/view.ts';
import { certificateHistory } from './history.ts';
import type { KnownCertificate } from './join.ts';
import { certificatesOfHost } from './of-host.ts';
import { withPresentedTimes, pageOfPresenters } from './presentations.ts';
import { readCertificate } from './read.ts';
import { searchCertificates, searchedTexts } from './search.ts';
import { toCertificateRecord } from './serialise.ts';

const KEYWORD_PAGE = { page: 0, size: 2000, sort: 'lastSeen', order: 'desc' } as const;

export async function toRecords(
  view: TenantView,
  certificates: readonly KnownCertificate[],
): Promise<CertificateRecord[]> {
  const seen = await withPresentedTimes(view, certificates);
  return seen.map((each) => toCertificateRecord(each, view.namesOf(each.sources)));
}

function hashTypeOf({ sha1, sha256 }: KnownCertificate): string {
  if (sha1) return 'sha1';
  return sha256 ? 'sha256' : 'id';
}

export const certificateHandlers = {
  async 'GET /pt/v2/ssl-certificate'({ services, caller, input: { query } }) {
    const view = await openView(services, caller.tenantId);
    const certificate = await readCertificate(view, query);
    const [record] = await toRecords(view, certificate ? [certificate] : []);
    if (!record) throw notFound(`The certificate ${query}`);
    return { ...record, success: true, results: [record] };
  },

  async 'GET /pt/v2/ssl-certificate/history'({ services, caller, input: { query, ...period } }) {
    const view = await openView(services, caller.tenantId);
    return { success: true, ...(await certificateHistory(view, query, period)) };
  },

  async 'GET /pt/v2/ssl-certificate/search'({ services, caller, input }) {
    const view = await openView(services, caller.tenantId);
    const { total, partial, certificates } = await searchCertificates(view, input);
    const results = await toRecords(view, certificates);
    return { success: true, queryValue: input.query, totalRecords: total, partial, results };
  },

  async 'GET /pt/v2/ssl-certificate/search/keyword'({ services, caller, input: { query } }) {
    const view = await openView(services, caller.tenantId);
    const found = await searchCertificates(view, { ...KEYWORD_PAGE, field: 'keyword', query });
    const results = [...new Set(found.certificates)].map((certificate) => ({
      fieldMatch: 'certificate',
      matchType: hashTypeOf(certificate),
      focusPoint: certificate.sha1 ?? certificate.id,
    }));
    const partial = found.partial || found.total > KEYWORD_PAGE.size;
    return { success: true, queryValue: query, partial, results };
  },

  async 'GET /api/v1/certificates'({ services, caller, input }) {
    const view = await openView(services, caller.tenantId);
    const { query, start, end } = input;
    const { certificates, partial } = await certificatesOfHost(view, query, { start, end });
    const page = pageInMemory(certificates, input, searchedTexts);
    const results = page.results.map(({ presented, ports, ...certificate }) => ({
      ...toCertificateRecord(certificate, view.namesOf(certificate.sources)),
      presented,
      ports,
    }));
    return { total: page.total, partial, results };
  },

  async 'GET /api/v1/certificates/:id/servers'({ services, caller, input }) {
    const view = await openView(services, caller.tenantId);
    const certificate = await readCertificate(view, input.id);
    if (!certificate) throw notFound(`The certificate ${input.id}`);
    const page = await pageOfPresenters(view, certificate, input);
    const results = page.results.map(({ server, port, count, ...seen }) => ({
      server: keyText(server),
      port,
      count,
      firstSeen: toIsoTime(seen.firstSeen),
      lastSeen: toIsoTime(seen.lastSeen),
      source: view.namesOf(seen.sources),
    }));
    return { total: page.total, results };
  },
} satisfies Partial<Handlers<Contract>>;
