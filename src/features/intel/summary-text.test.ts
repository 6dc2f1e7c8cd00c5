import { expect, test } from 'vitest';
import { summaryText } from './summary-text.ts';

test('a summary is defanged throughout, and carries the marking of its evidence', () => {
  const rule = {
    name: 'A parent domain is named in intelligence',
    description: 'bad.example, in Notes on https://bad.example/a.php.',
    points: 60,
    source: 'Example CERT',
    date: '2024-02-04T23:30:00.000Z',
    tlp: 'amber',
  };
  const reputation = { score: 60, classification: 'SUSPICIOUS', rules: [rule], checked: ['misp'] };
  expect(summaryText('www.bad.example', reputation, Date.UTC(2024, 2, 1)).split('\n')).toEqual([
    'TLP:AMBER',
    'www[.]bad[.]example: SUSPICIOUS, score 60 of 100',
    '+60 A parent domain is named in intelligence: bad[.]example, in Notes on hxxps://bad[.]example/a.php. (Example CERT, 2024-02-04)',
    'Intelligence searched: misp',
    'As of 2024-03-01 00:00 UTC',
  ]);
});
