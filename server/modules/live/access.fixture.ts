export async function seedAccess({ admin, services }, secret) {
  const { tenantId } = admin.caller;
  const name = 'partner-list';
  await admin.call('POST /api/v1/feeds', { name, address: `https://${secret}.example/list.txt` });
  const { id } = await services.workspace
    .insertInto('vendors')
    .values({
      tenantId,
      name: `${secret} carrier`,
      tier: 'standard',
      owner: '',
      createdBy: '',
      createdAt: 0,
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  await services.workspace
    .insertInto('outboundLog')
    .values({
      tenantId,
      at: Date.now(),
      party: 'provider',
      service: 'crt.sh',
      destination: 'crt.example',
      subject: `${secret}.example`,
      reason: 'Lookup',
      outcome: 'answered',
    })
    .execute();

  const { guid: project } = await admin.call('PUT /pt/v2/project', {
    name: `${secret} case`,
    visibility: 'private',
  });

  return {
    'GET /api/v1/contact/projects/:project': { project },
    'PUT /api/v1/contact/projects/:project': { project, storedOnly: true },
    'PUT /api/v1/contact': { level: 'target' },
    'PUT /api/v1/contact/vendors/:id': { id, touch: true },
    'GET /api/v1/answers': { query: 'live.example' },
    'POST /api/v1/answers': { query: 'live.example' },
    'POST /api/v1/feeds': { name: 'another-list', address: 'https://lists.example/a.txt' },
    'POST /api/v1/watched-folders': { name: 'sensor', path: 'relative' },
    'POST /api/v1/live-sources/:name': { name, enabled: false },
    'DELETE /api/v1/live-sources/:name': { name },
    'POST /api/v1/live-sources/:name/test': { name },
    'POST /api/v1/live-sources/:name/run': { name },
    'GET /api/v1/popularity': { query: 'live.example' },
  };
}
