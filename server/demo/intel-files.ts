import { toDay, toIsoTime } from '#contract/time.ts';
import { guidOf } from '#server/records/intel.ts';
import type { DemoFile } from './demo-file.ts';
import { seededRandom } from './random.ts';
import { campaign, daysAgo, intrusion } from './story.ts';

// Invented intelligence about the story's campaign. The newest lure is in none of it, so that
// only pivoting finds it.

const PUBLISHER = 'Example Threat Research';
const AMBER = 'marking-definition--f88d31f6-486f-44da-b317-01333bde0b82';

const ACTORS = [
  {
    value: campaign.actor,
    description:
      `${campaign.actor} is a criminal group that phishes freight forwarders and their ` +
      'payroll suppliers in order to divert payments. It registers look-alike domains in ' +
      'batches, reuses one certificate across its servers, and moves to a new hosting ' +
      'provider about every ten weeks.',
    meta: {
      synonyms: ['Ashen Wader', 'TA-0113', 'UNC-Heron'],
      country: 'AQ',
      'targeted-sector': ['Logistics', 'Finance'],
      refs: ['https://research.example/actors/grey-heron'],
    },
  },
  {
    value: 'Copper Marten',
    description: 'Copper Marten breaks into exposed file-transfer servers and sells the access.',
    meta: { synonyms: ['Rust Weasel', 'TA-0207'], 'targeted-sector': ['Manufacturing'] },
  },
  {
    value: 'Velvet Moth',
    description: 'Velvet Moth spies on universities through poisoned conference websites.',
    meta: { synonyms: ['Lamplighter'], 'targeted-sector': ['Education', 'Research'] },
  },
];

const SOFTWARE = [
  [
    campaign.malware,
    'backdoor',
    'A small backdoor that polls its command server over HTTPS every few hours, and falls back to a second name when the first is gone.',
  ],
  [
    'Mirrorpond',
    'phishing-kit',
    'A phishing kit that proxies a real sign-in page and keeps the session cookie.',
  ],
  ['Sluicegate', 'exfiltration', 'Uploads mailboxes and shared folders in small encrypted pieces.'],
] as const;

function actorGalaxy(): object {
  const values = ACTORS.map((actor) => ({ ...actor, uuid: guidOf(actor.value) }));
  return { authors: [PUBLISHER], type: 'threat-actor', uuid: guidOf('actors'), version: 1, values };
}

/** The first report, as a MISP event: the two early lures and their servers. */
function firstReport(today: number): object {
  const random = seededRandom('first-report');
  const attribute = (type: string, value: string, comment: string, days: number): object => ({
    type,
    value,
    comment,
    category: type === 'comment' || type === 'link' ? 'External analysis' : 'Network activity',
    to_ids: true,
    first_seen: toIsoTime(daysAgo(today, days)),
  });
  const summary =
    `${campaign.actor} is sending false invoices to freight forwarders. The links lead to` +
    " copies of each target's sign-in page, made with the Mirrorpond kit.";
  return {
    Event: {
      uuid: guidOf('first-report'),
      info: `${campaign.actor} phishes freight forwarders with false invoices`,
      date: toDay(daysAgo(today, 95)),
      timestamp: String(daysAgo(today, 95) / 1000),
      Orgc: { name: 'Example CERT' },
      Tag: ['tlp:clear', 'phishing', 'logistics', `misp-galaxy:threat-actor="Ashen Wader"`].map(
        (name) => ({ name }),
      ),
      Attribute: [
        attribute('comment', summary, '', 95),
        attribute('link', 'https://cert.example/advisories/false-invoices', '', 95),
        attribute('domain', 'larkspur-login.example', 'Copy of a sign-in page', 178),
        attribute('domain', 'larkspur-invoices.test', 'Invoice lure', 156),
        attribute('domain', 'harbourline-billing.example', 'Invoice lure', 150),
        attribute('domain', 'northquay-portal.test', 'Copy of a sign-in page', 131),
        ...campaign.servers
          .slice(0, 2)
          .map(({ address, from }) => attribute('ip-dst', address, 'Phishing server', from)),
        attribute('whois-registrant-email', campaign.registrant.email, 'Registrant', 178),
        attribute('email-src', 'accounts@heron-post.test', 'Sender of the invoices', 156),
        attribute('url', 'https://pastes.example/raw/h3r0n', 'List of current lures', 120),
        attribute('filename|sha256', `invoice-4471.html|${random.hex(64)}`, 'Attachment', 156),
        ...[
          attribute(
            'domain',
            'sso.harbourline.example',
            'The real sign-in page that a lure copies',
            150,
          ),
          attribute('domain', 'pastes.example', 'Legitimate paste site. Do not block', 120),
        ].map((context) => ({ ...context, to_ids: false })),
      ],
    },
  };
}

const SECOND_SUMMARY = `${campaign.actor} has moved its **${campaign.name}** campaign to a new hosting provider, \
and now follows a stolen sign-in with the ${campaign.malware} backdoor.

## What changed

- Lures imitate payroll suppliers as well as their customers, and one uses an international look-alike name.
- ${campaign.malware} polls its command server every few hours. Its fallback name has not been registered, so look for **unanswered** DNS queries too.

## What to do

1. Search DNS and connection logs for the indicators below.
2. Reset the sessions of anyone who opened a lure.
3. Isolate any machine that has called the command server.`;

/** The recent report, as a STIX bundle with the actor's software. */
function secondReport(today: number): object {
  const random = seededRandom('second-report');
  const published = toIsoTime(daysAgo(today, 3, 9));
  const object = (type: string, name: string, fields: object = {}) => ({
    type,
    spec_version: '2.1',
    id: `${type}--${guidOf(name)}`,
    created: published,
    modified: published,
    ...(type === 'relationship' ? {} : { name }),
    ...fields,
  });
  const link = (from: { id: string }, relationship_type: string, to: { id: string }) =>
    object('relationship', from.id + to.id, {
      relationship_type,
      source_ref: from.id,
      target_ref: to.id,
    });
  const indicator = (path: string, value: string, description: string, days: number) =>
    object('indicator', value, {
      description,
      pattern: `[${path} = '${value}']`,
      pattern_type: 'stix',
      valid_from: toIsoTime(daysAgo(today, days)),
    });

  const author = object('identity', PUBLISHER);
  const actor = object('intrusion-set', campaign.actor);
  const software = SOFTWARE.map(([name, kind, description]) =>
    object('malware', name, { malware_types: [kind], is_family: true, description }),
  );
  const lures = [
    indicator('domain-name:value', 'larkspur-login.example', 'Copy of a sign-in page', 178),
    indicator('domain-name:value', 'tally-payroll-secure.example', 'Payroll lure', 98),
    indicator('domain-name:value', 'xn--lrkspur-5wa.example', 'Look-alike name', 30),
    ...['coastal-payroll-login.test', 'dockside-sso.example', 'freightpay-secure.test'].map(
      (name, index) =>
        indicator('domain-name:value', name, 'Lure for another target', 70 - index * 25),
    ),
    indicator(
      'url:value',
      `http://${intrusion.download.name}${intrusion.download.path}`,
      'Download on a shared site',
      26,
    ),
  ];
  const backdoor = [
    indicator('domain-name:value', 'heron-updates.test', 'Command server', 24),
    indicator('domain-name:value', campaign.deadName, 'Fallback command server', 24),
    indicator('ipv4-addr:value', campaign.commandServer, 'Command server', 24),
    indicator("file:hashes.'SHA-256'", intrusion.loader.sha256, `${campaign.malware} loader`, 25),
    indicator('x-ja3:value', intrusion.ja3, `TLS client of ${campaign.malware}`, 24),
    ...[41, 27, 12].map((days) =>
      indicator("file:hashes.'SHA-256'", random.hex(64), `${campaign.malware} loader`, days),
    ),
  ];
  const held = [
    actor,
    ...software,
    ...lures,
    ...backdoor,
    ...software.map((each) => link(actor, 'uses', each)),
    ...software
      .slice(0, 1)
      .flatMap((malware) => backdoor.map((each) => link(each, 'indicates', malware))),
  ];
  const report = object(
    'report',
    `${campaign.name}: from phishing to the ${campaign.malware} backdoor`,
    {
      description: SECOND_SUMMARY,
      published,
      labels: ['phishing', 'backdoor', 'payroll'],
      created_by_ref: author.id,
      object_marking_refs: [AMBER],
      external_references: [
        { source_name: PUBLISHER, url: 'https://research.example/paper-heron' },
      ],
      object_refs: held.map(({ id }) => id),
    },
  );
  return { type: 'bundle', id: `bundle--${guidOf('bundle')}`, objects: [author, report, ...held] };
}

/** A report about somebody else, none of whose indicators the company has dealt with. */
function otherReport(time: number, actor: string, info: string, names: string[]): DemoFile {
  const Event = {
    uuid: guidOf(info),
    info,
    date: toDay(time),
    Orgc: { name: 'Example CERT' },
    Tag: [{ name: 'tlp:green' }, { name: `misp-galaxy:threat-actor="${actor}"` }],
    Attribute: names.map((value) => ({ type: 'domain', value, comment: 'Command server' })),
  };
  return { name: `${actor}.misp.json`, content: JSON.stringify({ Event }) };
}

/** A community list with the usual faults: an old entry, and shared services taken for threats. */
function communityList(today: number): string {
  const row = (value: string, note: string, days: number): string =>
    `${value},${note},${toDay(daysAgo(today, days))}`;
  return [
    'indicator,note,first seen',
    row('203.0.113[.]128/26', 'Bulletproof hosting', 35),
    row('larkspur-invoices[.]test', 'Phishing', 140),
    row('198.51.100[.]21', 'Served a phishing page', 60),
    row('parcel-notice[.]example', 'Parcel scam', 44),
    row('marten-drop[.]dyn.example', 'Drop server', 19),
    row('parcel-desk.pagecraft[.]example', 'Parcel scam', 12),
    row('postbox[.]example', 'Mailbox of the scammers', 12),
    row('conference-agenda[.]test', 'Watering hole', 610),
  ].join('\n');
}

/** A report as publishers keep it in a repository: two files in a folder that gives its month. */
function filedReport(today: number): DemoFile[] {
  const month = toDay(daysAgo(today, 400)).slice(0, 7).replace('-', '/');
  const folder = `${PUBLISHER}/${month}/lamplighter`;
  const readme = [
    '# Lamplighter poses as a journal editor',
    '## Command servers',
    '- peer-review-desk[.]test',
    '- manuscript-upload[.]example',
  ];
  return [
    { name: `${folder}/README.md`, content: readme.join('\n') },
    { name: `${folder}/samples.sha256`, content: seededRandom('filed-report').hex(64) },
  ];
}

function warningList(name: string, type: string, list: string[]): DemoFile {
  const content = JSON.stringify({ description: name, list, name, type, version: 1 });
  return { name: `${name.toLowerCase().replaceAll(' ', '-')}.json`, content };
}

export function intelFiles(today: number): DemoFile[] {
  return [
    { name: 'threat-actors.json', content: JSON.stringify(actorGalaxy()) },
    { name: 'false-invoices.misp.json', content: JSON.stringify(firstReport(today)) },
    { name: 'paper-heron.stix.json', content: JSON.stringify(secondReport(today)) },
    otherReport(
      daysAgo(today, 19),
      'Copper Marten',
      'Exposed file-transfer servers are sold within days',
      ['marten-drop.dyn.example', 'mft-patches.test', 'transfer-status.example'],
    ),
    otherReport(
      daysAgo(today, 240),
      'Velvet Moth',
      'Conference websites serve a false browser update',
      ['conference-agenda.test', 'browser-refresh.example'],
    ),
    { name: 'Community blocklist.csv', content: communityList(today) },
    ...filedReport(today),
    warningList('Top 100 websites', 'string', ['pagecraft.example', 'postbox.example']),
    warningList('Known sinkholes', 'cidr', [campaign.sinkhole]),
    warningList('Known dynamic DNS domains', 'hostname', ['.dyn.example']),
    warningList('Nimbus CDN addresses', 'cidr', ['198.51.100.16/28']),
  ];
}
