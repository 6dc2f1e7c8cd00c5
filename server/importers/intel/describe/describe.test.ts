import { expect, test } from 'vitest';
import { toDay } from '#contract/time.ts';
import { readIntel } from '../intel.fixture.ts';

const LIST = 'bad[.]example\n';

async function describedAs(name, content = LIST) {
  const { articles, profiles } = await readIntel(content, { name });
  const [{ title, published, datePrecision, publisher, report, subjects }] = articles;
  const date = published && toDay(published).slice(0, datePrecision === 'month' ? 7 : 10);
  const actors = profiles.filter(({ ref }) => subjects.includes(ref)).map((each) => each.name);
  return { title, date, publisher, actors, report };
}

test.each([
  ['2021-03-02 - Operation X/indicators/indicators.csv', 'Operation X', '2021-03-02', null],
  ['Acme/2021/2021-03-02 - Heron_ Part 2/iocs/a.csv', 'Heron: Part 2', '2021-03-02', 'Acme'],
  ['Acme/2023/05/grey_heron.txt', 'grey heron', '2023-05', 'Acme'],
  ['2023/05/17/heron.txt', 'heron', '2023-05-17', null],
  ['2023/March/Heron/domains.txt', 'Heron', '2023-03', null],
  ['201909_Heron/iocs.csv', 'Heron', '2019-09', null],
  ['reports/acme/heron/samples.sha256', 'heron', null, 'Acme'],
  ['heron-2024-02-04.txt', 'heron', '2024-02-04', null],
  ['2021/CVE-2021-0101/iocs.txt', 'CVE-2021-0101', null, null],
  ['Downloads/indicators.csv', 'indicators', null, null],
  ['2021-02-31 Heron.txt', '2021-02-31 Heron', null, null],
])('the path %s', async (name, title, date, publisher) => {
  expect(await describedAs(name)).toMatchObject({ title, date, publisher });
});

test.each([
  [
    'README.adoc',
    ':toc:\n\n= Heron -- Indicators of Compromise\n\nThe blog post is at\nhttps://www.acme.example/2022/12/07/heron/.\n',
    { title: 'Heron', date: '2022-12-07', publisher: 'acme.example' },
  ],
  [
    'README.md',
    '# IOCs for Heron\n\n**Author:** Acme Labs\n**Published:** March 2nd, 2021\nActor: Grey Heron\n',
    { title: 'Heron', date: '2021-03-02', publisher: 'Acme Labs', actors: ['Grey Heron'] },
  ],
  [
    'iocs.txt',
    '# Heron phishing domains\n# Last updated: 2024-02-04\n',
    { title: 'Heron phishing domains', date: '2024-02-04' },
  ],
  [
    'page.html',
    '<html><meta property="og:site_name" content="Acme"><meta property="article:published_time" content="2020-01-05T10:00:00Z"><title>APT 99 returns</title><p>',
    { title: 'APT 99 returns', date: '2020-01-05', publisher: 'Acme', actors: ['APT99'] },
  ],
  [
    'heron/README.md',
    '# Indicators\n\nUnlike APT98, see our earlier report at https://acme.example/2015/01/02/x/\n' +
      'It was registered on 2016-01-01.\n\n## References\nhttps://other.example/2014/01/02/report/\n',
    { title: 'heron', date: null, publisher: null, actors: [] },
  ],
])('the text of %s', async (name, opening, expected) => {
  expect(await describedAs(name, opening + LIST)).toMatchObject(expected);
});

test.each([
  ['heron/README.md', 'heron/hashes/samples.md5', true],
  ['2021-03-02 Heron/loader.txt', '2021-03-02 Heron/lures.txt', true],
  ['mail/heron.txt', 'mail/heron-iocs.csv', true],
  ['mail/heron.txt', 'mail/marten.txt', false],
  ['heron/iocs-2021-03-02.txt', 'heron/iocs-2022-01-01.txt', false],
  ['heron/iocs.txt', 'marten/iocs.txt', false],
  ['2021/03/iocs.txt', '2021/03/domains.txt', false],
  ['iocs.txt', 'domains.txt', false],
])('%s and %s are of one report: %s', async (first, second, isOne) => {
  const [a, b] = [await describedAs(first), await describedAs(second)];
  expect(a.report !== null && a.report === b.report).toBe(isOne);
});
