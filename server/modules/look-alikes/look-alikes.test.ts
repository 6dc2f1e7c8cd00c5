import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { asks } from '#server/modules/intel/matches/sensor.fixture.ts';
import { hoursAgo } from '#server/modules/lists/lists.fixture.ts';
import { startInstance } from '#testing/instance.ts';
import { answers, certificate, registration, SHA1, webScan } from '#testing/inventory.ts';
import { newWatchers, OURS, WATCHED } from './look-alikes.fixture.ts';

const LURE = 'quillstone-login.example';
const ADDRESS = '198.51.100.7';
const NOW = hoursAgo(1);

let instance, team;
beforeAll(async () => void (instance = await startInstance({ offline: true })));
beforeEach(async () => void (team = await newWatchers(instance)));
afterAll(() => instance.stop());

const upload = (content, source = undefined) => team.analyst.upload(content, { source });
const resolving = (...names) =>
  answers(
    names.map((name) => [name, 'A', ADDRESS]),
    NOW,
  );
const undo = ({ id }) => team.admin.call('DELETE /api/v1/imports/:id', { id });
const page = (host, body) =>
  `${JSON.stringify({ timestamp: NOW, url: `https://${host}`, failed: false, input: host, body })}\n`;

test.each(['before', 'after'])(
  'names from every source are scored, when watched %s they arrive',
  async (when) => {
    if (when === 'before') await team.watch();
    await upload(asks('10.0.0.5', 'quilstone.example', NOW));
    await upload(resolving(`www.${OURS}`, 'unrelated.example', `${OURS}.lan`));
    await upload(answers([['go.unrelated.example', 'CNAME', 'quill-stone.example']], NOW));
    await upload(answers([[`mail.${OURS}`, 'CNAME', 'quillstone.mailer.example']], NOW));
    await upload(certificate(SHA1, ['unrelated.example', 'xn--quillstne-67a.example']));
    await upload(webScan(ADDRESS, 'quillstone.test'));
    await team.report([`https://${OURS}.evil.example/a`, LURE]);
    if (when === 'after') await team.watch(`https://www.${OURS}/shop`);

    const { results, pending } = await team.page();
    expect(pending).toBe(false);
    expect(Object.fromEntries(results.map(({ name, reasons }) => [name, reasons]))).toEqual({
      'quilstone.example': ['misspelling'],
      'quill-stone.example': ['split'],
      'xn--quillstne-67a.example': ['look-alike-characters'],
      'quillstone.test': ['other-suffix'],
      [`${OURS}.evil.example`]: ['subdomain'],
      [LURE]: ['added-words'],
    });
    expect(await team.rows({ filter: 'ö' })).toMatchObject([
      { unicodeName: 'quillstöne.example', differing: [7], resembles: OURS, state: 'new' },
    ]);
  },
);

test('seeds and brands are watched until switched off, and approved assets are ours', async () => {
  const { analyst } = team;
  await upload(resolving(LURE, 'quillstone.test', 'inkwellpress-pay.example'));
  await analyst.call('POST /api/v1/inventory/seeds', { values: [OURS] });
  expect(await team.names()).toEqual([LURE, 'quillstone.test']);

  await team.admin.call('POST /v0/workspace/brand', { brands: [{ name: 'Inkwell Press Ltd' }] });
  await analyst.call('POST /api/v1/inventory/seeds', { values: ['quillstone.test'] });
  expect(await team.names()).toEqual(['inkwellpress-pay.example', LURE]);

  await analyst.call('DELETE /api/v1/look-alikes/watched', { domain: 'inkwellpress' });
  expect(await team.names()).toEqual([LURE]);
  expect((await analyst.call('GET /api/v1/look-alikes/watched')).results).toMatchObject([
    { domain: 'inkwellpress', origin: 'brand', watched: false },
    { domain: OURS, origin: 'seed', watched: true },
    { domain: 'quillstone.test', origin: 'seed', watched: true },
  ]);

  for (const domain of ['192.0.2.1', 'co.uk', 'two words']) {
    const { status, text } = await analyst.request(WATCHED, { domain });
    expect([status, text]).toEqual([400, expect.stringContaining('is not a public domain')]);
  }
});

test('a visit by one of our machines outranks all other signs together', async () => {
  const tracker = '<script src="https://www.googletagmanager.com/gtm.js?id=GTM-QU1LL57"></script>';
  await team.watch();
  await upload(resolving(LURE) + answers([[LURE, 'MX', '10 mx.quickname.test']], NOW));
  await upload(
    registration(
      LURE,
      { 'Creation Date': hoursAgo(48), 'Registrar Abuse Contact Email': 'abuse@registrar.example' },
      NOW,
    ),
  );
  await upload(certificate(SHA1, [LURE]));
  await upload(page(LURE, `${tracker}<script src="https://cdn.${OURS}/app.js"></script>`));
  await upload(page(`www.${OURS}`, tracker));
  await upload(asks('10.0.0.5', 'quilstone.example', hoursAgo(24 * 60)));
  await upload(answers([['quillstone.test', 'A', '0.0.0.0']], NOW));

  expect(Object.entries(await team.signs())).toEqual([
    ['quilstone.example', ['reached']],
    [
      LURE,
      [
        'our-trackers',
        'loads-from-us',
        'registered-lately',
        'resolves',
        'takes-mail',
        'certificate',
      ],
    ],
    ['quillstone.test', []],
  ]);
  expect(await team.names({ sign: 'takes-mail' })).toEqual([LURE]);

  await upload(asks('10.0.0.5', LURE, NOW));
  const { email, text } = await team.analyst.call('GET /api/v1/look-alikes/report', { name: LURE });
  expect(email).toBe('abuse@registrar.example');
  for (const part of [
    'To: abuse@registrar.example',
    'Example Registrar',
    'quillstone-login[.]example',
    'It resolves to 198',
    'GTM-QU1LL57',
    'Example CA',
  ]) {
    expect(text).toContain(part);
  }
  expect(text).not.toMatch(/10\W+0\W+0\W+5/);
});

test('one alert when it appears and one when it comes alive, and undo takes each back', async () => {
  const [appeared, alive] = [
    `${LURE} looks like ${OURS}`,
    `${LURE}, a look-alike of ${OURS}, has come alive`,
  ];
  await team.watch();
  const first = await upload(asks('10.0.0.5', LURE, NOW));
  expect(await team.alerts()).toEqual([appeared]);
  const second = await upload(resolving(LURE, `www.${LURE}`));
  const third = await upload(asks('10.0.0.6', `mail.${LURE}`, NOW));
  expect(await team.alerts()).toEqual([appeared, alive]);

  await undo(third);
  await undo(second);
  expect(await team.signs()).toEqual({ [LURE]: ['reached'] });
  expect(await team.alerts()).toEqual([appeared]);
  await undo(first);
  expect([await team.names(), await team.alerts()]).toEqual([[], []]);
});

test('a fact that is only seen again keeps its look-alike current', async () => {
  await team.watch();
  await upload(asks('10.0.0.5', LURE, hoursAgo(48)));
  await upload(asks('10.0.0.5', LURE, NOW));
  expect(await team.rows()).toMatchObject([{ lastSeen: NOW, signs: [{ at: NOW }] }]);
});

test('removing a source removes what only it showed', async () => {
  await team.watch();
  await upload(asks('10.0.0.5', LURE, NOW) + asks('10.0.0.5', 'quilstone.example', NOW), 'office');
  await upload(resolving(LURE), 'edge');
  const { results } = await team.admin.call('GET /api/v1/sources');
  const { id } = results.find(({ name }) => name === 'office');
  await team.admin.call('DELETE /api/v1/sources/:id', { id });
  expect(await team.signs()).toEqual({ [LURE]: ['resolves'] });
});

test('hostile ones enter the lists, and a mark can be taken back', async () => {
  const [host, other] = [`www.${LURE}`, 'quilstone.example'];
  const states = async () =>
    (await team.rows({ sort: 'name', order: 'asc' })).map(({ state }) => state);
  await team.watch();
  await upload(resolving(LURE, host, other));
  await team.classify(other, 'suspicious');
  const list = await team.create();

  await team.mark('hostile', LURE, other);
  expect(await states()).toEqual(['hostile', 'hostile', 'hostile']);
  expect(await team.lines(list)).toEqual([LURE, other]);
  expect(await team.alerts({ state: 'new' })).toEqual([]);

  await team.mark('ours', LURE);
  await team.mark('new', other);
  expect(await states()).toEqual(['ours', 'new', 'ours']);
  expect(await team.lines(list)).toEqual([]);
  expect(await team.alerts({ state: 'new' })).toEqual([`${other} looks like ${OURS}`]);
  expect(
    await team.analyst.call('GET /pt/v2/actions/classification', { query: other }),
  ).toMatchObject({ classification: 'suspicious' });

  await team.classify(other, 'malicious');
  expect(await team.names({ state: 'hostile' })).toEqual([other]);
  await expect(team.mark('hostile', LURE, 'unrelated.example')).rejects.toThrow(
    /404.*Look-alike 2 of/,
  );
  expect(await team.lines(list)).toEqual([other]);
});

test('dnstwist’s results count in JSON and CSV, and its mere guesses raise no alert', async () => {
  await team.watch();
  await upload('fuzzer,domain\naddition,quillstonea.example\n');
  expect([await team.names(), await team.alerts()]).toEqual([['quillstonea.example'], []]);

  await upload(
    'fuzzer,domain,dns_a,dns_mx\n' +
      `*original,${OURS},192.0.2.1,\n` +
      `omission,quilstone.example,${ADDRESS};198.51.100.8,mx.quickname.test\n` +
      'omission,quillston.example,,\n',
  );
  await upload(
    JSON.stringify([
      {
        fuzzer: 'dictionary',
        domain: LURE,
        dns_ns: ['ns.quickname.test'],
        whois_created: NOW.slice(0, 10),
      },
      { fuzzer: 'tld-swap', domain: 'quillstone.test', dns_a: ['!ServFail'] },
    ]),
  );
  expect(await team.signs()).toEqual({
    'quilstone.example': ['resolves', 'takes-mail'],
    [LURE]: ['registered-lately'],
    'quillstone.test': [],
    'quillstonea.example': [],
  });
  expect(await team.alerts()).toEqual([
    `${LURE} looks like ${OURS}`,
    `quilstone.example looks like ${OURS}`,
  ]);

  const resaved = await upload(
    'fuzzer,domain,whois_created\naddition,quillstoneb.example,1/2/24\n',
  );
  expect(resaved.warnings).toContainEqual(expect.stringContaining('whois_created'));
});
