import { expect, test } from 'vitest';
import { readPastedLines, readPastedReport } from './read-pasted.ts';

test('holds back what a report cites, keeps its CVEs, and names the lines that hold nothing', () => {
  const text = 'Evil[.]example uses CVE-2024-1001.\r\nNothing here\nSee https://vendor.example/';
  const doubt = 'Reference';
  const extracted = [
    { type: 'domain', value: 'evil.example', doubt: null },
    { type: 'url', value: 'https://vendor.example/', doubt },
  ];
  expect(readPastedReport(text, extracted)).toEqual({
    items: [
      { type: 'domain', query: 'evil.example' },
      { type: 'cve', query: 'CVE-2024-1001' },
    ],
    heldBack: [{ type: 'url', query: 'https://vendor.example/', doubt }],
    skipped: ['Nothing here'],
  });
});

test('with a type, takes each line whole', () => {
  expect(readPastedLines(' Apache httpd \n\nnginx', 'component').items).toEqual([
    { type: 'component', query: 'Apache httpd' },
    { type: 'component', query: 'nginx' },
  ]);
  expect(readPastedLines('example.com', 'ip')).toEqual({
    items: [],
    heldBack: [],
    skipped: ['example.com'],
  });
});
