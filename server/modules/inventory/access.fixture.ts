export async function seedAccess({ analyst }, secret) {
  const domain = `${secret}-assets.example`;
  await analyst.call('POST /api/v1/inventory/seeds', { values: [domain] });
  const [seed] = (await analyst.call('GET /api/v1/inventory/seeds', { filter: domain })).results;
  const vendor = await analyst.call('POST /api/v1/vendors', {
    name: `${secret} supplier`,
    seeds: [`${secret}-supplier.example`],
  });

  return {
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
