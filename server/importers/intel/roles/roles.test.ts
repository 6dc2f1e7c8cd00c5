import { expect, test } from 'vitest';
import {
  bundle,
  mispEvent,
  readIntel,
  stixObject,
  uuid,
} from '#server/importers/intel/intel.fixture.ts';
import { weightOfRole } from '#server/records/intel.ts';

const [H1, H2] = ['a1'.repeat(20), 'b2'.repeat(20)];
const list = (text, name = 'report.txt') => readIntel(text, { name, format: 'indicator-list' });

/** Each value with its reason, or `accused`, as the store would settle it. */
function rolesOf({ of }) {
  const lightestFirst = of('indicator').sort(
    (a, b) => weightOfRole(a.context) - weightOfRole(b.context),
  );
  return Object.fromEntries(
    lightestFirst.map(({ value, context }) => [value, context ?? 'accused']),
  );
}

// The text names good.example as context, for this reason. Any other value in it is accused.
test.each([
  ['victim', '= Heron\n== Targeted webmail services\n* `good.example`\n== Servers\n* bad.example'],
  ['victim', '## Victims\n### Europe\n- good.example\n### C2 servers\n- bad.example'],
  ['victim', 'Banks targeted by the overlay:\n\n- good[.]example\n\n- bad[.]example'],
  ['victim', 'The following sites were targeted:\ngood.example\nDomains\nbad.example'],
  ['victim', 'The malware targets the following banks:\ngood.example\n\nbad.example'],
  ['victim', '| Domain | Impersonated site |\n|---|---|\n| bad[.]example | good[.]example |'],
  [
    'victim',
    '<table><tr><th>Victim</th><th>C2</th></tr><tr><td>good.example<td>bad.example</table>',
  ],
  ['victim', 'The domain bad[.]example impersonates good[.]example.'],
  ['victim', 'C2: bad.example, Victim: good.example'],
  [
    'victim',
    'value,type,notes\ngood.example,host,Victim network\nbad.example,host,Victim tracking',
  ],
  ['legitimate', 'good.example # legitimate, do not block\nbad.example # looks legitimate'],
  ['legitimate', 'It opens the legitimate site good[.]example and then calls bad[.]example.'],
  ['legitimate', 'It calls bad[.]example, then good[.]example (benign).'],
  [
    'legitimate',
    '- port 80 - good[.]example\n- bad[.]example\n\n- good[.]example is a legitimate host.',
  ],
  ['legitimate', 'DECOY DOMAINS:\n\n- good[.]example\n\nREAL C2:\n\n- bad[.]example'],
  ['legitimate', '# Legitimate services abused\ngood.example\n\n# Phishing\nbad.example'],
  ['legitimate', 'indicator;comment\ngood.example;Not malicious\nbad.example;C2'],
  ['service', 'good[.]example - connectivity check\nbad[.]example - C2, also a connectivity check'],
  ['service', 'It checks its public IP address with good.example and beacons to bad.example.'],
  ['reference', 'bad.example\n\nFurther reading\nHeron flies again, on good.example today'],
  [
    'legitimate',
    '| Value | Note |\n|---|---|\n| good.example | Update host (legitimate) |\n| bad.example | C2 |',
  ],
  ['name', '| Value | Type |\n|---|---|\n| good.example | File name |\n| bad.example | Domain |'],
  ['name', 'value,type\ngood.example,Detection name\nbad.example,domain'],
  ['name', '== File names\n* `good.example`\n== Domains\n* `bad.example`'],
  ['name', `| SHA-1 | Filename | C&C |\n|---|---|---|\n| ${H1} | good.example | bad.example |`],
])('context (%s): %j', async (reason, text) => {
  const { 'good.example': role, ...others } = rolesOf(await list(text));
  expect(role).toBe(reason);
  expect(others['bad.example']).toBe('accused');
  expect(new Set(Object.values(others))).toEqual(new Set(['accused']));
});

test.each([
  '= Targeted attacks against banks\n== Network\n* bad.example',
  '= Legitimate services abused by Heron\n== Domains\n* bad.example',
  '## Distribution chain (targeting Brazil)\nbad.example',
  '## Domains targeting banks\nbad.example',
  '## Servers that collect victims’ passwords\nbad.example',
  '## Network signatures\nbad.example',
  '## Sources\nbad.example',
  'bad.example - Legitimate site with malicious code',
  '## Decoy Dog\nbad.example',
  '## Compromised legitimate websites\nbad.example',
  '## Legitimate sites compromised to serve the script\nbad.example',
  '## Targeted phishing domains\nbad.example',
  '## Files\nC2: bad.example',
  '## File names\nbad[.]example',
  '## Links\nhxxp://bad[.]example/a',
  '# A blocklist\n# False positives\nbad.example',
  '# Legitimate domains are removed daily\nbad.example',
  '# Contact\n# mail@vendor.example\n\nbad.example',
  'bad.example - masquerades as a legitimate update service',
  'bad.example - legitimate-looking login page',
  'bad.example,Clean-up script',
  'bad.example | Receives the victim’s files',
  '| Domain | Poses as | Target |\n|---|---|---|\n| bad.example | Legitimate updater | Victim banks |',
  '| IP | Domain | Details |\n|---|---|---|\n| 192.0.2[.]7 | bad.example | Server seen in the second wave |',
  'Victims are sent to bad[.]example by mail.',
  'The legitimate installer downloads bad[.]example.',
  'See 192.0.2[.]7. The backdoor then connects to bad.example every hour.',
  'The payload is available at\nhttp://bad.example/a.exe',
  'These URLs are from our report:\nhttps://bad.example/2024/05/free-tax-form-download',
  'https://bad.example/blog/free-tax-form-download',
  '## Legitimate services abused to host payloads\nhttps://bad.example/s/1/a.exe',
  '## Ransom note\nContact us at help@bad.example',
  'value,type,notes\nbad.example,host,Observed on the compromised website of a victim',
  'value,type,notes\nbad.example,host,Legitimate site that was compromised',
])('accuses in %j', async (text) => {
  const roles = Object.entries(rolesOf(await list(text)));
  const bad = roles.filter(([value]) => value.includes('bad.example'));
  expect(bad.map(([, role]) => role)).toEqual(['accused']);
});

test.each([
  ['reference', 'The post is on [our blog](https://vendor.example/heron).'],
  ['reference', 'Our analysis of the new\nbackdoor is available at\nhttps://vendor.example/heron'],
  ['reference', '= Heron malware\n\nhttps://vendor.example/2024/05/heron-flies-once-more/'],
  ['reference', 'https://vendor.example/x[VBS/Heron.A]'],
  ['reference', 'REFERENCE:\n\n- hxxps://vendor[.]example/status/1'],
  ['reference', 'https://www.virustotal.com/gui/file/1'],
  ['reference', 'OCSP - URI:http://ocsp.ca.example'],
  ['reference', 'Hosted in AS64500 since May'],
  ['publisher', 'Questions: research@vendor.example'],
  ['name', 'It is detected as Trojan.Win32.Heron.ru by some'],
  ['name', '== Dropped by the loader\n* main.ico'],
  ['name', 'Heron.app/Contents/MacOS/run'],
  ['version', 'It ships inside Slideshow Studio 4.0.9.3 as a plugin'],
  ['version', '| Build | Note |\n|---|---|\n| 23.1.20.7 | First |'],
  ['private', '10.0.0[.]7'],
  ['private', 'http://192.168.1.1/setup.cgi'],
  ['private', 'fd00::/64'],
])('the only value is context (%s): %j', async (reason, text) => {
  expect(Object.values(rolesOf(await list(text)))).toEqual([reason]);
});

test.each([
  `|===\n|SHA-1 |Name |Note\n|${H1} |a.exe |Clean file\n|${H2} |clean.exe |Loader\n|===`,
  `|===\n|SHA-1 |Name |Note\n|${H1}\n|a.exe\n|Legitimate signed tool\n|${H2}\n|b.dll\n|Loader\n|===`,
  `|===\n|Malware |Legitimate original\n|${H2} |${H1}\n|===`,
  `- SHA1: ${H1}\n- File size: 9\n- Note: This file is not malicious\n\n- SHA1: ${H2}\n- Note: loader`,
  `${H1} Decoy document\n${H2} Decoy document with macros`,
  `== Legitimate files\n${H1}\n== Victims\n${H2}`,
])('tells a clean file from the malware beside it: %j', async (text) => {
  expect(rolesOf(await list(text))).toEqual({ [H1]: 'legitimate', [H2]: 'accused' });
});

test('a list keeps names whose ending is outside the public DNS', async () => {
  expect((await list('# Heron\nbad.bazar\n')).values).toEqual(['domain bad.bazar']);
});

test('a note is the whole sentence, or the remark beside a listed value', async () => {
  const { indicators } = await list(
    '## Staging\nIt began in May. The actor used a[.]example and b[.]example for staging. Then it left.\n' +
      '- c[.]example # relay\n- d[.]example',
  );
  const sentence = 'The actor used a[.]example and b[.]example for staging.';
  expect(indicators.map(({ note }) => note)).toEqual([sentence, sentence, 'relay', 'Staging']);
  expect(indicators.every(({ heading }) => heading === 'Staging')).toBe(true);
});

test.each([
  ['a dash', '203.0.113.64 - 203.0.113.128'],
  ['a dash in a cell', 'value,type\n203.0.113.64-203.0.113.128,ip'],
  ['a JSON array', '["203.0.113.64-203.0.113.128"]'],
  ['two columns', 'Start IP,End IP,Comment\n203.0.113.64,203.0.113.128,Scanners'],
  ['a Markdown table', '| First IP | Last IP |\n|---|---|\n| 203.0.113.64 | 203.0.113.128 |'],
  ['two ends of a block', '203.0.113.64\t203.0.113.127\t26\n203.0.113.128'],
])('a range with %s holds its inside', async (_, text) => {
  expect(Object.keys(rolesOf(await list(text)))).toEqual(['203.0.113.64/26', '203.0.113.128']);
});

test('two unrelated addresses on a line are no range', async () => {
  const { values } = await list('203.0.113.7,203.0.113.200\n192.0.2.1 - 203.0.113.1');
  expect(values).toHaveLength(4);
});

test.each([
  '44.0.0.0/9 44.0.0.0/10',
  '44.0.0.0/10\n2000::/23',
  '44.0.0.0/10\n48.0.0.0 - 49.0.0.255',
  'value,type\n44.0.0.0/8,ip\n44.0.0.0/10,ip',
  '["44.0.0.0/8", "44.0.0.0/10"]',
  mispEvent(1, [
    ['ip-dst', '44.0.0.0/8'],
    ['ip-dst', '44.0.0.0/10'],
  ]),
  bundle(
    ...[8, 10].map((bits) =>
      stixObject('indicator', bits, { pattern: `[ipv4-addr:value = '44.0.0.0/${bits}']` }),
    ),
  ),
])('refuses a block that is too wide, with the reason: %#', async (text) => {
  const { values, rejections } = await (text.startsWith('{') ? readIntel(text) : list(text));
  expect(values).toEqual(['ip 44.0.0.0/10']);
  expect(rejections).toMatchObject([{ reason: expect.stringMatching(/is wider than \/(10|24)/) }]);
});

test('MISP: `to_ids` counts only in an event that sets it', async () => {
  const unflagged = ['domain', 'good.example'];
  const ja3 = ['ja3-fingerprint-md5', 'ab'.repeat(16), { to_ids: true }];
  const flagged = await readIntel(mispEvent(1, [unflagged, ja3]));
  expect(flagged.values).toEqual([`ja3 ${ja3[1]}`]);
  expect(flagged.context).toMatchObject([{ value: 'good.example', context: 'unflagged' }]);
  expect((await readIntel(mispEvent(1, [unflagged]))).values).toEqual(['domain good.example']);
});

test.each([true, false])(
  'MISP: the host in a URL object is context (to_ids %s)',
  async (to_ids) => {
    const Attribute = [
      { type: 'url', object_relation: 'url', value: 'https://share.example/a.exe', to_ids },
      { type: 'hostname', object_relation: 'host', value: 'share.example', to_ids },
    ];
    const event = mispEvent(1, [], { Object: [{ name: 'url', Attribute }] });
    expect(rolesOf(await readIntel(event))).toEqual({
      'https://share.example/a.exe': 'accused',
      'share.example': 'url-part',
    });
  },
);

test('STIX: an observable beside indicators is context, and so is the host of a URL', async () => {
  const pattern =
    "[url:value = 'https://share.example/a'] AND [domain-name:value = 'share.example']";
  const observable = { type: 'domain-name', id: `domain-name--${uuid(2)}`, value: 'good.example' };
  const objects = [stixObject('indicator', 1, { pattern }), observable];
  expect(rolesOf(await readIntel(bundle(...objects)))).toEqual({
    'https://share.example/a': 'accused',
    'share.example': 'url-part',
    'good.example': 'unflagged',
  });
});

test.each([
  [
    'reference',
    'heron.csv',
    'Indicator,Data,Note\nDescription,good.example,\ndomain,bad.example,\nfile_path_name,run.zip,',
  ],
  ['reference', 'heron.csv', 'Indicator_type,Data\nReference,good.example\ndomain,bad.example'],
  ['unflagged', 'iocs.csv', 'type,value,to_ids\ndomain,good.example,0\ndomain,bad.example,1'],
  ['victim', 'iocs.csv', 'type,value\ntarget-machine,good.example\ndomain,bad.example'],
  ['legitimate', 'iocs.csv', 'indicator,verdict\ngood.example,Legitimate\nbad.example,Malicious'],
  ['legitimate', 'iocs.csv', 'Phishing site,Legitimate site\nbad.example,good.example'],
  ['reference', 'iocs.csv', 'Phishing site,Registrar\nbad.example,good.example'],
  ['victim', 'heron_targets.txt', 'good[.]example\n\nC2 servers:\nbad[.]example'],
  ['legitimate', 'iocs/whitelist.csv', 'domain,note\ngood.example,CDN\nbad.example,C2 server'],
])('context is told in the shapes of other publishers: %s in %s', async (reason, name, text) => {
  expect(rolesOf(await readIntel(text, { name }))).toEqual({
    'good.example': reason,
    'bad.example': 'accused',
  });
});

test.each([
  ['iocs.csv', 'type,value,to_ids,event_id\ndomain,bad.example,0,1'],
  ['iocs.csv', `SHA1,C2\n${H1},bad.example`],
  ['iocs.csv', 'IP,Phishing domain\n192.0.2.1,bad.example'],
  ['iocs.csv', 'indicator,data\nbad.example,2024-01-01'],
  ['iocs.csv', 'indicator,note\nbad.example,Victim tracking server'],
  ['iocs.csv', 'indicator,note\nbad.example,Decoy document hosting'],
  ['heron-targets-banks.txt', 'bad[.]example'],
  ['heron-finds-new-targets.txt', 'bad[.]example'],
  ['legitimate-services-abused.txt', 'bad[.]example'],
])('an indicator is not lost in %s: %j', async (name, text) => {
  expect(rolesOf(await readIntel(text, { name }))).toMatchObject({ 'bad.example': 'accused' });
});

test('a table is dated by the row that links to its report, and by dates without dashes', async () => {
  const cited = 'Description,https://news.example/2021/02/16/heron/\ndomain,bad.example';
  const linked = await readIntel(`Indicator,Data\n${cited}`, { name: 'heron.csv' });
  expect(linked.of('article')).toMatchObject([{ published: Date.UTC(2021, 1, 16) }]);

  const compact = await readIntel('indicator,date\nbad.example,20161107', { name: 'heron.csv' });
  expect(compact.of('indicator')).toMatchObject([{ firstSeen: Date.UTC(2016, 10, 7) }]);
});
