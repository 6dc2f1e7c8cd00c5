export async function seedAccess({ analyst }, secret) {
  const domain = `${secret}-assets.example`;
  await analyst.call('POST /api/v1/inventory/seeds', { values: [domain] });
  const [seed] = (await analyst.call('GET /api/v1/inventory/seeds', { filter: domain })).results;
  const vendor = await analyst.call('POST /api/v1/vendors', {
    name: `${secret} supplier`,
    seeds: [`${secret}-supplier.example`],
  });

  const named = { type: 'host', name: 'listed.access.example' };
  const assets = [named];
  const properties = [{ name: 'note', value: secret }];
  const task = await analyst.call('POST /v1/globalinventory/assets/add', { assets, properties });
  const { uuid } = await analyst.call('GET /v1/globalinventory/assets/:type', named);
  const saved = await analyst.call('POST /api/v1/inventory/saved-searches', { name: secret });
  const dismissal = [{ name: 'removedState', value: 'DISMISSED' }];

  return {
    'GET /v1/globalinventory/search': { savedSearchID: saved.savedSearchID },
    'POST /api/v1/inventory/saved-searches': { name: 'Another' },
    'DELETE /api/v1/inventory/saved-searches/:id': { id: saved.savedSearchID },
    'GET /v1/globalinventory/assets/id/:uuid': { uuid },
    'GET /v1/globalinventory/assets/:type': named,
    'GET /v1/globalinventory/assets/:type/connected': named,
    'GET /v1/globalinventory/assets/:type/:set': { ...named, set: 'cookies' },
    'POST /v1/globalinventory/assets/bulk': { assets },
    'POST /v1/globalinventory/assets/add': { assets, confirm: true },
    'POST /v1/globalinventory/update': {
      query: { name: 'uuid', operator: 'EQ', value: uuid },
      properties: dismissal,
    },
    'POST /api/v1/inventory/import': { vendor: vendor.id },
    'GET /v1/globalinventory/task/:id': { id: task.identifier },
    'POST /v1/globalinventory/task/:id/cancel': { id: task.identifier },
    'GET /api/v1/inventory/find': { query: 'example' },
    'GET /api/v1/inventory/seeds': { vendor: vendor.id },
    'POST /api/v1/inventory/seeds': { vendor: vendor.id, values: ['planted.example'] },
    'GET /api/v1/inventory/seeds/:id/assets': { id: seed.id },
    'DELETE /api/v1/inventory/seeds/:id': { id: seed.id },
    'PUT /api/v1/inventory/archiving': { afterDays: 30 },
    'POST /api/v1/vendors': { name: 'Another', seeds: ['another.example'] },
    'PUT /api/v1/vendors/:id': { id: vendor.id, name: 'Renamed' },
    'DELETE /api/v1/vendors/:id': { id: vendor.id },
  };
}
