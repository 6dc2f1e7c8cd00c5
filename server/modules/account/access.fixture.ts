export async function seedAccess({ admin, addUser, services }, secret) {
  const { caller } = await addUser(`${secret}@acme.example`, 'analyst');
  await admin.call('GET /pt/v2/dns/passive', { query: `${secret}.example` });
  await admin.call('POST /api/v1/invitations', { email: `${secret}@new.example`, role: 'viewer' });
  const [invitation] = (await admin.call('GET /api/v1/invitations')).results;
  const key = await admin.call('POST /api/v1/account/keys', { name: secret });
  const sensorKey = await admin.call('POST /api/v1/sensor-keys', { name: secret, source: secret });
  const identity = { issuer: 'https://login.example', subject: secret, label: secret };
  await services.workspace
    .insertInto('identities')
    .values({ ...identity, userId: caller.userId })
    .execute();
  const email = 'guest@new.example';

  return {
    'POST /api/v1/account/profile': { name: 'Renamed' },
    'POST /api/v1/account/password': { current: 'not the password', password: 'a new password' },
    'POST /api/v1/account/keys': { name: 'Another' },
    'DELETE /api/v1/account/keys/:id': { id: key.id },
    'POST /api/v1/members/:id': { id: caller.userId, role: 'admin' },
    'POST /api/v1/members/:id/password-reset': { id: caller.userId },
    'DELETE /api/v1/members/:id/sso': { id: caller.userId },
    'POST /api/v1/invitations': { email, role: 'admin' },
    'DELETE /api/v1/invitations/:id': { id: invitation.id },
    'POST /api/v1/sensor-keys': { name: 'Another', source: 'another' },
    'DELETE /api/v1/sensor-keys/:id': { id: sensorKey.id },
    'POST /api/v1/tenants': { name: 'Third', email },
    'POST /api/v1/tenants/:id': { id: caller.tenantId, user: { search_api: 0 } },
    'POST /api/v1/tenants/:id/invitations': { id: caller.tenantId, email },
  };
}
