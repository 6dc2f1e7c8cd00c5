import { toDay, toIsoTime } from '#contract/time.ts';
import type { DemoFile } from './demo-file.ts';
import { campaign, company, daysAgo } from './story.ts';

const KIT_SERVER = 'nginx/1.18.0';
const KIT_PAGE = `<title>Sign in to ${company.name}</title>
<script src="/assets/jquery-3.3.1.min.js"></script>
<script>ga('create', '${campaign.tracker}');</script>
<img src="https://cdn.${company.domain}/logo.svg">
<form action="https://${campaign.infected.name}/collect" method="post"></form>`;

/** A visit that starts at a shortened link and ends on the kit's sign-in page. */
function capture(name: string, address: string, time: number): DemoFile {
  const visit = { pageref: 'page_1', startedDateTime: toIsoTime(time) };
  const url = `https://${name}/`;
  const headers = [
    { name: 'Server', value: KIT_SERVER },
    { name: 'X-Powered-By', value: 'PHP/7.4.33' },
    { name: 'Set-Cookie', value: 'hrn_gate=1; Path=/' },
    { name: 'Set-Cookie', value: 'PHPSESSID=1; Path=/' },
  ];
  const entries = [
    {
      ...visit,
      request: { url: 'https://go.tinylink.test/k3' },
      response: { status: 302, redirectURL: url },
    },
    {
      ...visit,
      serverIPAddress: address,
      request: { url },
      response: { status: 200, headers, content: { mimeType: 'text/html', text: KIT_PAGE } },
    },
  ];
  const content = JSON.stringify({ log: { version: '1.2', entries } });
  return { name: `${name}-${toDay(time)}.har`, content };
}

function shodanBanners(address: string, time: number): object[] {
  const seen = { ip_str: address, transport: 'tcp', timestamp: toIsoTime(time) };
  return [
    { ...seen, _shodan: { module: 'ssh' }, port: 22, data: 'SSH-2.0-OpenSSH_8.4p1 Debian-5' },
    {
      ...seen,
      _shodan: { module: 'https' },
      port: 443,
      data: `HTTP/1.1 403 Forbidden\r\nServer: ${KIT_SERVER}\r\nContent-Type: text/html\r\n`,
      http: { title: '403 Forbidden', favicon: { hash: -1_064_511_077 } },
      ssl: {},
    },
  ];
}

/** Captures of the phishing kit on each of its hosts, and what Shodan saw of its servers. */
export function kitFiles(today: number): DemoFile[] {
  const lures = campaign.hosts.filter(({ name }) => name !== campaign.infected.name);
  const captures = lures.flatMap((lure) =>
    campaign.servers.flatMap((server) => {
      const stay = lure.stays.find(({ address }) => address === server.address);
      return stay ? capture(lure.name, server.address, daysAgo(today, stay.from - 2, 11)) : [];
    }),
  );
  const banners = campaign.servers.flatMap(({ address, from, to }) =>
    [from - 1, to + 2].flatMap((day) => shodanBanners(address, daysAgo(today, day, 6))),
  );
  const content = banners.map((banner) => `${JSON.stringify(banner)}\n`).join('');
  return [...captures, { name: 'shodan-paper-heron.json', content }];
}
