export async function seedAccess({ analyst }, secret) {
  const { guid: project } = await analyst.call('PUT /pt/v2/project', {
    name: secret,
    tags: [secret],
  });
  const query = 'held.example';
  const add = (fields) =>
    analyst.call('PUT /pt/v2/artifact', { project, monitor: true, ...fields });
  const { guid: artifact } = await add({ query, tags: [secret, 'watched'] });
  await add({ query: `${secret}.example`, tags: ['watched'] });
  const base = '/api/v1/projects/:project';
  const { id } = await analyst.call(`POST ${base}/notes`, { project, text: secret });

  const examples = {
    'PUT /pt/v2/project': { name: 'Another' },
    'POST /pt/v2/project': { project, name: 'Renamed', visibility: 'public' },
    'DELETE /pt/v2/project': { project },
    'GET /pt/v2/artifact': { query },
    'PUT /pt/v2/artifact': { project, query: 'new.example' },
    'POST /pt/v2/artifact': { artifact, monitor: false },
    'DELETE /pt/v2/artifact': { artifact },
    'PUT /pt/v2/artifact/bulk': { artifacts: [{ project, query: 'new.example' }] },
    'POST /pt/v2/artifact/bulk': { artifacts: [{ artifact, tags: [] }] },
    'DELETE /pt/v2/artifact/bulk': { artifacts: [artifact] },
    'GET /pt/v2/actions/monitor': { query },
    'POST /pt/v2/actions/monitor': { query, status: false },
    'GET /api/v1/artifacts': { tag: 'watched' },
    [`GET ${base}/export`]: { project, format: 'stix' },
    [`POST ${base}/subscription`]: { project, subscribed: true },
    [`POST ${base}/notes`]: { project, text: 'Another' },
    [`PUT ${base}/notes/:id`]: { project, id, text: 'Rewritten' },
    [`DELETE ${base}/notes/:id`]: { project, id },
  };
  for (const part of ['', '/artifacts', '/artifact-tags', '/activity', '/notes']) {
    examples[`GET ${base}${part}`] = { project };
  }
  for (const method of ['GET', 'POST', 'PUT', 'DELETE']) {
    examples[`${method} /pt/v2/project/tag`] = { project, tags: ['watched'] };
    examples[`${method} /pt/v2/artifact/tag`] = { artifact, tags: ['watched'] };
  }
  return examples;
}
