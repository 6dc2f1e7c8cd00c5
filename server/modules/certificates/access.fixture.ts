import { tlsxLine } from '#testing/certificate-lines.ts';

export async function seedAccess({ analyst }, secret) {
  const [host, sha1] = ['tls.access.example', 'ac'.repeat(20)];
  const certificate = { fingerprint_hash: { sha1 }, subject_dn: `CN=${host}, O=${secret}` };
  await analyst.upload(tlsxLine({ host, ...certificate }));
  await analyst.upload(tlsxLine({ host: `${secret}.example`, ...certificate }));
  return {
    'GET /pt/v2/ssl-certificate': { query: sha1 },
    'GET /pt/v2/ssl-certificate/history': { query: sha1 },
    'GET /pt/v2/ssl-certificate/search': { query: host, field: 'name' },
    'GET /pt/v2/ssl-certificate/search/keyword': { query: host },
    'GET /api/v1/certificates': { query: host },
    'GET /api/v1/certificates/:id/servers': { id: sha1 },
  };
}
