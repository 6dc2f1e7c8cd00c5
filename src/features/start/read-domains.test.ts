import { expect, test } from 'vitest';
import { readDomains } from './read-domains.ts';

test('domains are read as people paste them', () => {
  const typed =
    'https://www.Shop.example/about, ada@shop.example;\nmail[.]example eu.corp.example www.example';
  expect(readDomains(typed)).toEqual({
    domains: ['shop.example', 'mail.example', 'eu.corp.example', 'www.example'],
    unreadable: [],
  });
});

test('a company name and an address are no domains', () => {
  expect(readDomains('Acme 192.0.2.1').unreadable).toEqual(['Acme', '192.0.2.1']);
});
