import { kevCatalogue } from '#testing/cve-files.ts';
import { startInternet } from './internet.ts';
import { crtShRecord, mnemonicRecord, rdapDomain } from './replies.ts';

const DAY_MS = 86_400_000;

/**
 * The stand-ins, knowing shop.example. Each provider alone gives one thing: the registry an expiry
 * in ten days, crt.sh the host www and a look-alike, mnemonic the host old, and DNS an SPF record
 * but no DMARC. The registry also names the host ns1, which does not resolve.
 */
export async function startCompany({ delayMs = 0 } = {}) {
  const internet = await startInternet({ delayMs });
  const { web, site, dns } = internet;

  const registration = rdapDomain('shop.example', 'Example Registrar');
  const eventDate = new Date(Date.now() + 10 * DAY_MS).toISOString();
  registration.events.push({ eventAction: 'expiration', eventDate });
  web.serve('/registry/domain/shop.example', { body: registration });

  const certificates = {
    '%.shop.example': [crtShRecord('shop.example', 'www.shop.example')],
    'shop%': [crtShRecord('shop-login.example')],
  };
  web.serve('/crt.sh/', ({ query }) => ({ body: certificates[query.q] ?? [] }));
  const alias = { ...mnemonicRecord('old.shop.example', 'shop.example'), rrtype: 'cname' };
  web.serve('/mnemonic/shop.example', { body: { count: 1, data: [alias] } });

  dns.zone['shop.example'] = { A: ['127.0.0.1'], TXT: ['v=spf1 mx -all'] };
  dns.zone['www.shop.example'] = { A: ['127.0.0.1'] };
  dns.zone['old.shop.example'] = { A: ['127.0.0.1'] };
  site.serve('/', { headers: { server: 'nginx/1.18.0' }, body: '<title>Shop</title>' });

  web.serve('/cisa-kev', { body: kevCatalogue(['CVE-2024-0001']) });
  return internet;
}
