import { afterAll, beforeAll, describe, test } from 'vitest';
import { checkReply } from './check-reply.ts';
import { startPopulated } from './populated.ts';
import * as is from './shapes.ts';

const LURE = 'larkspur-login.example';
const SERVER = '203.0.113.142';

let instance;
beforeAll(async () => (instance = await startPopulated()));
afterAll(() => instance.stop());

const check = (route, body, shape) => checkReply(instance, route, body, shape);

describe.each(['/pt/v2', '/v2'])('under %s', (prefix) => {
  const get = (path, shape) => check(`GET ${prefix}${path}`, undefined, shape);
  const send = (route, body, shape) => check(route.replace(' ', ` ${prefix}`), body, shape);
  const ok = (shape) => ({ ...shape, success: true });

  test('projects and artifacts', async () => {
    const draft = {
      name: `Case ${prefix}`,
      visibility: 'private',
      description: 'About',
      tags: ['a'],
    };
    const { guid: project } = await send('PUT /project', draft, ok(is.project));
    await send('POST /project', { project, featured: true }, { ...is.project, featured: true });
    await get('/project?featured=true&visibility=private', ok({ results: [is.project] }));

    const { guid: artifact } = await send(
      'PUT /artifact',
      { project, query: LURE },
      ok(is.artifact),
    );
    const updated = { ...is.artifact, success: { monitor: true, tags: true } };
    await send('POST /artifact', { artifact, monitor: true, tags: ['kept'] }, updated);
    await get(`/artifact?artifact=${artifact}`, is.artifact);
    await get(`/artifact?project=${project}`, ok({ artifacts: [is.artifact] }));
    await get('/artifact', { artifacts: [is.artifact] });
    await get(`/artifact/tag?artifact=${artifact}`, is.artifactTags);
    for (const method of ['PUT', 'POST', 'DELETE']) {
      const tags = [method === 'PUT' ? 'kept' : 'passing'];
      await send(`${method} /artifact/tag`, { artifact, tags }, is.artifactTags);
      await send(`${method} /project/tag`, { project, tags }, is.project);
    }
    await get('/account/monitors', { monitors: [{ focus: is.text, tags: is.texts }] });

    const created = await send(
      'PUT /artifact/bulk',
      { artifacts: [{ project, query: SERVER }] },
      is.keyed(ok(is.artifact)),
    );
    const [second] = Object.keys(created);
    await send(
      'POST /artifact/bulk',
      { artifacts: [{ artifact: second, monitor: true, tags: ['b'] }] },
      is.keyed(updated),
    );
    const unknown = '00000000-0000-4000-8000-000000000000';
    await send(
      'DELETE /account/artifact/bulk',
      { artifacts: [second, unknown] },
      { [second]: is.artifact, [`'${unknown}'`]: { success: false, error: is.text } },
    );
    await send('DELETE /artifact', { artifact }, is.artifact);
    await send(
      'DELETE /project',
      { project },
      { ...is.project, tags: (tags) => tags.length === 0 },
    );
  });

  test('actions', async () => {
    const query = LURE;
    for (const method of ['PUT', 'POST', 'DELETE']) {
      await send(
        `${method} /actions/tags`,
        { query, tags: [method === 'PUT' ? 'phishing' : 'x'] },
        { tags: [is.text] },
      );
    }
    await get(`/actions/tags?query=${query}`, { tags: ['phishing'] });
    const tagged = {
      focus: is.text,
      user_tags: [is.text],
      system_tags: is.texts,
      tags: [is.text],
      tag_meta: is.object,
      username: is.text,
    };
    await get('/actions/tags/search?query=phishing', { results: [tagged] });

    const malicious = { classification: 'malicious' };
    await send('POST /actions/classification', { query, ...malicious }, malicious);
    await get(`/actions/classification?query=${query}`, malicious);
    await send(
      'POST /actions/bulk/classification?queries=a.example,b.example&classification=malicious',
      undefined,
      malicious,
    );
    await get(
      '/actions/bulk/classification?query=a.example,b.example',
      ok({ results: { 'b.example': malicious } }),
    );
    await get(`/actions/ever-compromised?query=${query}`, { everCompromised: false });
    await get(`/actions/monitor?query=${query}`, { monitor: is.flag });
    await send(
      'POST /actions/dynamic-dns',
      { query: 'a.example', status: true },
      { dynamicDns: true },
    );
    await get('/actions/dynamic-dns?query=a.example', { dynamicDns: true });
    await send(
      'POST /actions/sinkhole',
      { query: '192.0.2.251', status: true },
      { sinkhole: true },
    );
    await get('/actions/sinkhole?query=192.0.2.251', { sinkhole: true });
  });

  test('enrichment', async () => {
    await get(`/enrichment?query=${LURE}`, { ...is.enrichment, subdomains: [is.text] });
    await get(`/enrichment/malware?query=${LURE}`, ok({ results: [is.malware] }));
    await get(`/enrichment/osint?query=${LURE}`, ok({ results: [is.osint] }));
    await get(
      `/enrichment/subdomains?query=${LURE}`,
      ok({ primaryDomain: LURE, subdomains: [is.text], queryValue: LURE }),
    );
    await get(`/enrichment/bulk?query=${LURE},a.example`, { results: { [LURE]: is.enrichment } });
    await get(
      `/enrichment/bulk/malware?query=${LURE}`,
      ok({ results: { [LURE]: { hasMalware: true, results: [is.malware] } } }),
    );
    await get(
      `/enrichment/bulk/osint?query=${LURE}`,
      ok({ results: { [LURE]: { hasOsint: true, results: [is.bulkOsint] } } }),
    );
  });

  test('passive DNS, WHOIS and certificates', async () => {
    const asked = { queryType: 'domain', queryValue: LURE, pager: null };
    const found = { queryValue: is.text, results: [is.keywordMatch] };
    await get(`/dns/passive?query=${LURE}&start=2020-01-01%2000:00:00`, {
      ...asked,
      totalRecords: is.integer,
      firstSeen: is.text,
      lastSeen: is.text,
      results: [is.dnsRecord],
    });
    await get(`/dns/passive/unique?query=${LURE}`, {
      ...asked,
      total: is.integer,
      results: [is.text],
      frequency: [is.list],
    });
    await get('/dns/search/keyword?query=larkspur', found);

    await get('/whois?query=larkspur.example', is.whois);
    await get(`/whois?query=${LURE}&history=true`, { results: [{ domain: LURE }] });
    await get('/whois/search/keyword?query=heron', found);
    await get('/whois/search?query=domains@heron-post.test&field=email', {
      results: [{ domain: is.text, registrar: is.text }],
    });

    const { results } = await get(
      `/ssl-certificate/history?query=${SERVER}`,
      ok({ results: [is.certificateSighting] }),
    );
    const { issuerCommonName } = await get(
      `/ssl-certificate?query=${results[0].sha1}`,
      ok(is.certificate),
    );
    await get(
      `/ssl-certificate/history?query=${results[0].sha1}`,
      ok({ results: [is.certificateSighting] }),
    );
    await get('/ssl-certificate/search/keyword?query=larkspur-login', ok(found));
    const search = `/ssl-certificate/search?field=issuerCommonName&page=0&query=${encodeURIComponent(issuerCommonName)}`;
    await get(
      search,
      ok({ queryValue: is.text, results: [{ issuerCommonName, serialNumber: is.text }] }),
    );
  });

  test('host attributes', async () => {
    const hostname = is.text;
    await get(
      `/host-attributes/components?query=${LURE}`,
      is.listOf({ ...is.component, hostname }),
    );
    await get(`/host-attributes/pairs?query=${LURE}&direction=children`, is.listOf(is.pair));
    await get(`/host-attributes/trackers?query=${LURE}`, is.listOf({ ...is.tracker, hostname }));
    await get(`/host-attributes/cookies?query=${LURE}`, is.listOf(is.hostCookie));
    for (const [side, entity] of [
      ['hosts', { hostname }],
      ['addresses', { address: is.text }],
    ]) {
      const sorted = `${side}?sort=firstSeen&order=asc`;
      await get(`/components/nginx/${sorted}`, is.listOf({ ...is.component, ...entity }));
      await get(`/cookies/domain/bare.example/${sorted}`, is.listOf(is.cookie));
      await get(`/cookies/name/sid/${sorted}`, is.listOf(is.cookie));
      await get(
        `/trackers/UA-1234567-1/${side}`,
        is.listOf({ ...is.tracker, entity: is.text, ...entity }),
      );
    }
  });

  test('articles and profiles', async () => {
    const { articles } = await get(
      '/articles',
      ok({ articles: [is.article], totalRecords: is.integer }),
    );
    await get(`/articles/${articles[0].guid}`, is.article);
    const indicators = ok({ indicators: [is.threatIndicator], totalRecords: is.integer });
    await get(`/articles/indicators?articleGuid=${articles[0].guid}`, indicators);
    await get('/articles/indicators?startDate=2020-01-01%2000:00:00', indicators);

    const profiles = { totalCount: is.integer, results: [is.profile] };
    const { results } = await get('/intel-profiles?query=Grey%20Heron&type=actor', profiles);
    await get(`/intel-profiles/${results[0].id}`, is.profile);
    await get(`/intel-profiles/${results[0].id}/indicators?page=0&size=5`, {
      totalCount: is.integer,
      types: [is.text],
      results: [is.profileIndicator],
    });
    await get(`/intel-profiles/indicator?query=${LURE}`, profiles);
  });

  test('the attack surface, ours and a vendor’s', async () => {
    await get('/attack-surface', is.surface);
    const { vendors } = await get('/attack-surface/third-party?page=0&size=25', {
      ...is.paged,
      vendors: [is.surface],
    });
    const [{ id }] = vendors.sort(
      (a, b) => b.priorities.high.observationCount - a.priorities.high.observationCount,
    );
    await get(`/attack-surface/third-party/${id}`, is.surface);

    for (const whose of ['', `/third-party/${id}`]) {
      for (const level of ['low', 'medium']) {
        await get(`/attack-surface${whose}/priority/${level}`, is.priority);
      }
      const { insights } = await get(`/attack-surface${whose}/priority/high`, is.priority);
      const [, insight] = /(\d+)\?/.exec(
        insights
          .find(({ observationCount }) => observationCount > 0)
          .link.split('/')
          .at(-1),
      );
      await get(`/attack-surface${whose}/insight/${insight}?page=0&size=25`, is.assetPage);
      await get(`/attack-surface/vuln-intel${whose}/components`, is.componentPage);
      const { cves } = await get(`/attack-surface/vuln-intel${whose}/cves`, is.cvePage);
      await get(`/attack-surface/vuln-intel${whose}/cves/${cves[0].cveId}/observations`, {
        ...is.assetPage,
        cveId: cves[0].cveId,
        cwes: [{ cweId: is.text }],
      });
    }
  });

  // Last, so that the calls above are in its history.
  test('the account', async () => {
    await get('/account', is.account);
    await get('/account/history?source=api', { history: [is.historyEntry] });
    await get('/account/organization', is.organization);
    await get('/account/quota', {
      organization: is.quota,
      user: { ...is.quota, quotas: { account_type: is.text } },
    });
    await get('/account/sources', { sources: [is.source] });
    await get('/account/organization/teamstream', { teamstream: [is.teamEntry] });
    await get('/account/classifications', {
      malicious: [is.text],
      non_malicious: is.texts,
      suspicious: is.texts,
    });
  });
});
