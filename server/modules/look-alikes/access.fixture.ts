export async function seedAccess({ analyst }, secret) {
  const name = `${secret}.quillstone-login.example`;
  await analyst.call('POST /api/v1/look-alikes/watched', { domain: 'quillstone.example' });
  await analyst.call('POST /api/v1/look-alikes/watched', { domain: `${secret}-spare.test` });
  await analyst.upload(
    JSON.stringify([{ fuzzer: 'dictionary', domain: name, dns_a: ['192.0.2.77'] }]),
  );

  return {
    'GET /api/v1/look-alikes': {},
    'POST /api/v1/look-alikes/marks': { names: [name], state: 'harmless' },
    'GET /api/v1/look-alikes/report': { name },
    'GET /api/v1/look-alikes/watched': {},
    'POST /api/v1/look-alikes/watched': { domain: 'inkwell.example' },
    'DELETE /api/v1/look-alikes/watched': { domain: `${secret}-spare.test` },
  };
}
