import { expect, test } from 'vitest';
import { statements } from '#testing/facts.ts';
import { readContent } from '#testing/read-file.ts';
import { dnsFiles } from './dns-files.ts';

const TODAY = Date.UTC(2031, 4, 20, 0, 5);

test('the demo’s DNS files import cleanly and tell the story, all before today', async () => {
  const results = await Promise.all(dnsFiles(TODAY).map(({ content }) => readContent(content)));
  expect(results.map(({ format }) => format)).toEqual(['zeek', 'zeek', 'suricata', 'cof']);
  expect(
    results.flatMap((result) => [...result.rejections, ...result.skipped, ...result.warnings]),
  ).toEqual([]);

  const sightings = results.flatMap((result) => result.sightings);
  const spans = results.flatMap((result) => result.spans);
  expect(statements(sightings)).toEqual(
    expect.arrayContaining([
      'larkspur-login.example A 203.0.113.17',
      'larkspur-login.example A 203.0.113.66',
      'larkspur-login.example A 203.0.113.142',
      'larkspur-invoices.test A 198.51.100.250',
      'tally-payroll-secure.example A 0.0.0.0',
    ]),
  );
  expect(statements(sightings, 'contact')).toContain('10.20.2.37 query backup.heron-relay.test');
  expect(
    Math.max(...sightings.map(({ time }) => time), ...spans.map(({ lastSeen }) => lastSeen)),
  ).toBeLessThan(TODAY);
});

test('the same day gives the same files', () => {
  expect(dnsFiles(TODAY + 3_600_000)).toEqual(dnsFiles(TODAY));
});
