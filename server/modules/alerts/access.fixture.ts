import { cofLine } from './alerts.fixture.ts';

export async function seedAccess({ admin, operator, settled }, secret) {
  const query = 'alerting.example';
  const project = await admin.call('PUT /pt/v2/project', {
    name: `${secret} watch`,
    visibility: 'private',
  });
  const { guid: artifact } = await admin.call('PUT /pt/v2/artifact', {
    project: project.guid,
    query,
    monitor: true,
  });
  const webhook = { name: secret, url: 'http://127.0.0.1/hook' };
  const { id } = await admin.call('POST /api/v1/webhooks', webhook);
  const mail = { host: '127.0.0.1', port: 25, security: 'none', sender: 'spoor@acme.example' };
  await operator.call('PUT /api/v1/mail-server', { ...mail, sender: `${secret}@acme.example` });
  await settled();
  await admin.upload(cofLine(query, 'CNAME', `${secret}.example`));
  const ids = (await admin.call('GET /api/v1/alerts')).results.map((alert) => alert.id);

  return {
    'POST /api/v1/alerts/state': { ids, state: 'dismissed' },
    'POST /api/v1/alerts/tags': { ids },
    'POST /api/v1/monitors/:artifact': { artifact, touch: true },
    'POST /api/v1/monitors/:artifact/refresh': { artifact },
    'POST /api/v1/webhooks': { ...webhook, name: 'Another' },
    'POST /api/v1/webhooks/:id': { id, enabled: false },
    'DELETE /api/v1/webhooks/:id': { id },
    'POST /api/v1/webhooks/:id/test': { id },
    'PUT /api/v1/mail-server': mail,
    'PUT /api/v1/account/alert-mail': { frequency: 'daily', kinds: ['match'] },
    'POST /api/v1/deliveries/:id/retry': { id: 1 },
  };
}
