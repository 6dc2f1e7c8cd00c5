import { RPZ_ZONE } from '#contract/terms/lists.ts';

interface Recipe {
  reader: string;
  /** Readers that take only so many entries say so here. */
  note?: string;
  steps: { where: string; lines: string[] }[];
}

/** The old file stays in place unless the whole of the new one has arrived. */
function fetchLine(url: string, file: string, then = ''): string {
  const fetch = `curl -fsS -o ${file}.new '${url}' && mv ${file}.new ${file}`;
  return `*/5 * * * * root ${fetch}${then && ` && ${then}`}`;
}

const CRON = 'In /etc/cron.d/spoor';
const KINDS = ['addresses', 'domains', 'urls'] as const;

/** What to paste into each reader. `url` is the list's, with its secret. */
export function recipesFor(url: string): Recipe[] {
  const as = (format: string): string => `${url}?format=${format}`;
  const [site, path = ''] = url.split('/blocklists/');
  const [id = '', secret = ''] = path.split('/');
  return [
    {
      reader: 'Unbound',
      note: 'It fetches the zone every five minutes. For an https address it also needs tls-cert-bundle.',
      steps: [
        {
          where: 'In unbound.conf',
          lines: [
            'server:',
            '  module-config: "respip validator iterator"',
            'rpz:',
            `  name: ${RPZ_ZONE}`,
            `  url: "${as('rpz')}"`,
            '  rpz-log: yes',
          ],
        },
      ],
    },
    {
      reader: 'BIND',
      steps: [
        {
          where: CRON,
          lines: [
            fetchLine(
              as('rpz'),
              `/var/cache/bind/${RPZ_ZONE}`,
              `/usr/sbin/rndc reload ${RPZ_ZONE}`,
            ),
          ],
        },
        {
          where: 'In named.conf',
          lines: [`zone "${RPZ_ZONE}" { type primary; file "${RPZ_ZONE}"; };`],
        },
        { where: 'In its options', lines: [`response-policy { zone "${RPZ_ZONE}"; };`] },
      ],
    },
    {
      reader: 'dnsmasq',
      note: 'A hosts file blocks exact names, and not their subdomains.',
      steps: [
        {
          where: CRON,
          lines: [fetchLine(as('hosts'), '/etc/spoor.hosts', 'systemctl reload dnsmasq')],
        },
        { where: 'In dnsmasq.conf', lines: ['addn-hosts=/etc/spoor.hosts'] },
      ],
    },
    {
      reader: 'Pi-hole',
      note: 'By itself it updates its lists only once a week. It blocks exact names.',
      steps: [
        { where: 'Under Lists, add as a blocklist', lines: [as('domains')] },
        { where: CRON, lines: ['0 * * * * root /usr/local/bin/pihole -g >/dev/null'] },
      ],
    },
    {
      reader: 'Palo Alto',
      note: 'Then name the lists in your rules. Models take a limited number of entries, often 50,000: give the list a largest size.',
      steps: [
        {
          where: 'In configure mode',
          lines: KINDS.map(
            (format, index) =>
              `set external-list spoor-${format} type ${['ip', 'domain', 'url'][index]} url "${as(format)}" recurring five-minute`,
          ),
        },
      ],
    },
    {
      reader: 'FortiGate',
      note: 'Its command line takes “?” as a call for help: press Ctrl+V before it. Older releases take 128,000 entries or 10 MB.',
      steps: [
        {
          where: 'On the command line',
          lines: [
            'config system external-resource',
            ...KINDS.flatMap((format, index) => [
              `  edit "spoor-${format}"`,
              `    set type ${['address', 'domain', 'category'][index]}`,
              ...(index > 0 ? [`    set category ${191 + index}`] : []),
              `    set resource "${as(format)}"`,
              '    set refresh-rate 5',
              '  next',
            ]),
            'end',
          ],
        },
      ],
    },
    {
      reader: 'Zeek',
      note: 'It reads the file again when it changes, but forgets a removed entry only at a restart or with Intel::item_expiration.',
      steps: [
        { where: CRON, lines: [fetchLine(as('zeek'), '/opt/zeek/spoor.intel')] },
        {
          where: 'In local.zeek',
          lines: [
            '@load frameworks/intel/seen',
            'redef Intel::read_files += { "/opt/zeek/spoor.intel" };',
          ],
        },
      ],
    },
    {
      reader: 'Suricata',
      note: 'A dataset holds one type. Add &type=ip, &type=hash_md5 or &type=hash_sha256 for the others.',
      steps: [
        {
          where: CRON,
          lines: [
            fetchLine(
              as('suricata'),
              '/var/lib/suricata/rules/spoor.lst',
              'suricatasc -c ruleset-reload-nonblocking',
            ),
          ],
        },
        {
          where: 'In a rules file beside it',
          lines: [
            'alert dns any any -> any any (msg:"Listed in Spoor"; dns.query; dataset:isset,spoor,type string,load spoor.lst; sid:1900001;)',
          ],
        },
      ],
    },
    {
      reader: 'MISP',
      steps: [{ where: 'Add a network feed in the MISP format, at', lines: [url] }],
    },
    {
      reader: 'TAXII',
      note: 'An e-mail address and an API key work too, and show every list.',
      steps: [
        { where: 'The collection', lines: [`${site}/taxii2/lists/collections/${id}/`] },
        { where: 'User name', lines: [id] },
        { where: 'Password', lines: [secret] },
      ],
    },
  ];
}
