/** One passive DNS record, seen on one day. */
export function cofLine(rrname, rrtype, rdata, day = '2026-03-01') {
  const time = Date.parse(day) / 1000;
  return `${JSON.stringify({ rrname, rrtype, rdata, time_first: time, time_last: time })}\n`;
}

/** Starts monitors in a new project, and waits for their baselines. */
export async function watch(instance, client, queries, fields = {}) {
  const name = `Watch ${queries[0]}`;
  const { guid } = await client.call('PUT /pt/v2/project', {
    name,
    visibility: 'private',
    ...fields,
  });
  const artifacts = [];
  for (const query of queries) {
    const artifact = await client.call('PUT /pt/v2/artifact', {
      project: guid,
      query,
      monitor: true,
    });
    artifacts.push(artifact.guid);
  }
  await instance.settled();
  const alerts = async (reader = client) =>
    (await reader.call('GET /api/v1/alerts', { project: guid, size: 100 })).results;
  return { guid, name, artifacts, alerts };
}
