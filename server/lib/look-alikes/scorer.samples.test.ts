import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { samplePath } from '#testing/read-file.ts';
import { lookAlikeScorer } from './scorer.ts';

const corpus = (path) => readFileSync(samplePath(`../corpora/${path}`), 'utf8');
const phishing = corpus('phishing/hosts-2023.csv')
  .split(/\r?\n/)
  .map((line) => line.split(','));
const popular = ['cisco_top20k', 'majestic_million'].flatMap(
  (list) => JSON.parse(corpus(`warning-lists/${list}.json`)).list,
);

const brands = ['amazon.co.jp', 'apple.com', 'smbc.co.jp', 'rakuten.co.jp', 'paypay.ne.jp'].map(
  (domain) => {
    const score = lookAlikeScorer([domain]);
    return { domain, brand: domain.split('.')[0], isFlagged: (name) => score(name).length > 0 };
  },
);

test('it finds 1.7 times the phishing hosts that the brand as a keyword finds', () => {
  const found = brands.map(({ brand, isFlagged }) => {
    const hosts = phishing.filter(([target]) => target === brand).map(([, host]) => host);
    const keyword = hosts.filter((host) => host.includes(brand)).length;
    return { brand, keyword, scorer: hosts.filter(isFlagged).length };
  });
  const sum = (key) => found.reduce((total, each) => total + each[key], 0);

  expect(sum('keyword')).toBe(485);
  expect(sum('scorer')).toBeGreaterThanOrEqual(1.7 * 485);
  expect(found.filter(({ keyword, scorer }) => scorer < 0.95 * keyword)).toEqual([]);
});

test.each(brands)(
  '$domain flags no popular site that its keyword does not',
  ({ brand, isFlagged }) => {
    expect(popular.length).toBeGreaterThan(29_000);
    expect(popular.filter((name) => !name.includes(brand) && isFlagged(name))).toEqual([]);
  },
);

test.each(brands)('95% of dnstwist’s names for $domain are found', ({ domain, isFlagged }) => {
  // This format only prints the names, and resolves none.
  const listed = execFileSync('dnstwist', ['--format', 'list', domain], { encoding: 'utf8' });
  const names = listed.split('\n').filter((name) => name !== '' && name !== domain);
  expect(names.filter(isFlagged).length / names.length).toBeGreaterThanOrEqual(0.95);
});
