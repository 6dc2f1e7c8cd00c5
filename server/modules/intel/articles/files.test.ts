import { afterAll, beforeAll, expect, test } from 'vitest';
import { bundle, galaxy, mispEvent, stixObject } from '#server/importers/intel/intel.fixture.ts';
import { statementsNaming } from '#server/modules/intel/indicators/mentions.ts';
import { intelViewOf } from '#server/modules/intel/intel-view.ts';
import { startInstance } from '#testing/instance.ts';
import { zip } from '#testing/office-files.ts';

let instance;
let analyst;
beforeAll(async () => {
  instance = await startInstance();
  ({ analyst } = instance);
});
afterAll(() => instance.stop());

const list = (prefix, numbers) => [...numbers].map((n) => `${prefix}-${n}[.]example\n`).join('');
const articlesIn = async (source) =>
  (await analyst.call('GET /pt/v2/articles', {})).articles.filter((each) => each.source === source);
const articleOf = ({ article }) => analyst.call('GET /pt/v2/articles/:guid', { guid: article });
const scoreOf = async (query) => (await analyst.call('GET /pt/v2/reputation', { query })).score;

async function statuses(guid) {
  const { results } = await analyst.call('GET /api/v1/articles/:guid/indicators', { guid });
  const marks = results.map(
    ({ value, status }) => value.at(-9) + (status === 'current' ? '' : '-'),
  );
  return marks.sort().join(' ');
}

test('the files of a report make one article, with an actor that a later catalogue knows', async () => {
  const files = {
    'acme/2021/03/heron/domains.txt': list('one', '12'),
    'acme/2021/03/heron/README.md': `# Ashen Wader goes fishing\nTLP:GREEN\n${list('one', '23')}`,
    'acme/2021/03/marten/domains.txt': list('one', '4'),
  };
  await analyst.upload(zip(files), { file: 'iocs.zip', source: 'archive' });
  await analyst.upload(
    galaxy('threat-actor', [{ value: 'Grey Heron', meta: { synonyms: ['Ashen Wader'] } }]),
  );

  expect(await articlesIn('archive')).toMatchObject([
    { title: 'marten', profiles: [] },
    {
      title: 'Ashen Wader goes fishing',
      publisher: 'Acme',
      publishedAt: '2021-03-01T00:00:00.000Z',
      datePrecision: 'month',
      tlp: 'green',
      indicators: [{ count: 3 }],
      files: [{ name: 'README.md' }, { name: 'domains.txt' }],
      profiles: [{ title: 'Grey Heron' }],
    },
  ]);
});

test('two archives of one name stay apart, and an undated article is listed last', async () => {
  await analyst.upload(zip({ 'a/domains.txt': list('z', '1') }), { file: 'x.zip', source: 'zips' });
  await analyst.upload(zip({ 'a/urls.txt': list('z', '2') }), { file: 'x.zip', source: 'zips' });
  expect(await articlesIn('zips')).toHaveLength(2);
  const { articles } = await analyst.call('GET /pt/v2/articles', {});
  expect([articles[0].publishedAt, articles.at(-1).publishedAt]).toEqual([
    expect.any(String),
    null,
  ]);
});

test('a list with the same source, name and most entries is a new edition', async () => {
  const options = { file: 'blocklist.txt', source: 'partner' };
  const first = await analyst.upload(list('e', '1234'), options);
  const score = await scoreOf('e-2.example');
  const second = await analyst.upload(list('e', '2345'), options);

  expect(second).toMatchObject({ added: 1 });
  expect(await articlesIn('partner')).toMatchObject([
    { guid: first.article, indicators: [{ count: 5 }] },
  ]);
  expect((await articleOf(second)).guid).toBe(first.article);
  expect(await statuses(first.article)).toBe('1- 2 3 4 5');
  expect([await scoreOf('e-1.example'), await scoreOf('e-2.example')]).toEqual([0, score]);

  await analyst.upload(list('e', '1345'), options);
  expect(await statuses(first.article)).toBe('1 2- 3 4 5');

  // The list goes back to its first edition, which is then sent once more.
  await analyst.upload(list('e', '1234'), options);
  const again = await analyst.upload(list('e', '1234'), options);
  expect([again.added, await statuses(first.article)]).toEqual([0, '1 2 3 4 5-']);
  expect(await articlesIn('partner')).toHaveLength(1);
});

test('an edition keeps what it lists fresh, and can be taken back', async () => {
  const source = 'aged';
  const first = await analyst.upload(list('g', '123'), { file: '2015/03/iocs.txt', source });
  expect(await scoreOf('g-2.example')).toBe(0);
  const { id } = await analyst.upload(list('g', '234'), { file: 'iocs.txt', source });
  expect(await scoreOf('g-2.example')).toBe(75);

  await analyst.call('DELETE /api/v1/imports/:id', { id });
  await instance.settled();
  expect([await statuses(first.article), await scoreOf('g-2.example')]).toEqual(['1 2 3', 0]);
});

test.each([
  ['no source is named', 'a', '2345', {}, {}],
  ['the name differs', 'b', '2345', { source: 'b' }, { source: 'b', file: 'other.txt' }],
  ['most entries differ', 'c', '4567', { source: 'c' }, { source: 'c' }],
  ['it is a small part', 'd', '2', { source: 'd' }, { source: 'd' }],
])('a list replaces nothing where %s', async (_, prefix, numbers, before, after) => {
  const first = await analyst.upload(list(prefix, '1234'), { file: 'indicators.csv', ...before });
  const second = await analyst.upload(list(prefix, numbers), { file: 'indicators.csv', ...after });
  expect(await statuses(first.article)).toBe('1 2 3 4');
  expect((await articleOf(second)).guid).not.toBe(first.article);
});

test('an edition of one of a report’s files leaves the others’ values listed', async () => {
  const source = 'folder';
  const first = await analyst.upload(list('f', '12345'), { file: 'moth/domains.txt', source });
  await analyst.upload(list('f', '19'), { file: 'moth/README.txt', source });
  await analyst.upload(list('f', '3456'), { file: 'moth/domains.txt', source });
  expect(await statuses(first.article)).toBe('1 2- 3 4 5 6 9');
  expect(await articlesIn(source)).toHaveLength(1);
});

test('an uploader can name the earlier list, if it is the organization’s own', async () => {
  const { article: editionOf } = await analyst.upload(list('n', '12'), {
    file: 'lures.txt',
    source: 'named',
  });
  const second = await analyst.upload('n-3.example\n', { file: 'next.txt', editionOf });
  expect(await articleOf(second)).toMatchObject({ guid: editionOf, title: 'lures' });
  expect(await statuses(editionOf)).toBe('1- 2- 3');

  const next = list('n', '4');
  await expect(instance.stranger.upload(next, { editionOf })).rejects.toThrow(/article/);
  await expect(analyst.upload(next, { editionOf, source: 'x' })).rejects.toThrow('source named');
});

test('a MISP event in a report’s folder is marked as a copy of it', async () => {
  const event = (number) => `{"response": [${mispEvent(number, [['domain', 'w-1.example']])}]}`;
  await analyst.upload(list('w', '1'), { file: 'wren/README.md' });
  await analyst.upload(event(1), { file: 'wren/misp-wren-campaign.json' });
  await analyst.upload(event(2), { file: 'wren/unrelated.json' });

  const intel = await intelViewOf(instance.services, { tenantId: 1 });
  const reports = (await statementsNaming(intel, 'w-1.example')).map(({ article }) => [
    article.title,
    article.report,
  ]);
  const { wren, 'Event 1': copy, 'Event 2': other } = Object.fromEntries(reports);
  expect([wren, copy]).toEqual([expect.any(String), wren]);
  expect(other).not.toBe(wren);
});

test('two long lists that begin alike are two articles', async () => {
  const start = `bad[.]example\n${'# A long licence.\n'.repeat(20_000)}`;
  const first = await analyst.upload(start + list('l', '1'));
  expect((await analyst.upload(start + list('l', '2'))).article).not.toBe(first.article);
});

test('"Reedpipe - S9999" is Reedpipe', async () => {
  await analyst.upload(bundle(stixObject('malware', 1, { name: 'Reedpipe - S9999' })));
  expect(await analyst.call('GET /pt/v2/intel-profiles/:id', { id: 'reedpipe' })).toMatchObject({
    title: 'Reedpipe',
    aliases: ['S9999'],
  });
});
