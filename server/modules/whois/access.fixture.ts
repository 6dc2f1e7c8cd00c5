import { whoisReply } from '#testing/certificate-lines.ts';

export async function seedAccess({ analyst }, secret) {
  const [domain, email] = ['whois-access.example', 'holder@whois-access.example'];
  const holder = { 'Registrant Name': secret, 'Registrant Email': email };
  await analyst.upload(whoisReply(domain, holder) + whoisReply(`${secret}.example`, holder));
  return {
    'GET /pt/v2/whois': { query: domain },
    'GET /pt/v2/whois/search': { query: email, field: 'email' },
    'GET /pt/v2/whois/search/keyword': { query: email },
    'GET /v1/whois/:domain': { domain },
  };
}
