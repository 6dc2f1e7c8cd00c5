import { describe, expect, test } from 'vitest';
import { exportValues } from './export-values.ts';

const createdAt = Date.UTC(2025, 0, 2);
const value = (text, type, more = {}) => ({ text, type, tags: [], note: '', createdAt, ...more });
const list = {
  id: '5b0d0a4e-3a0b-4a57-9d7e-0c1f2a3b4c5d',
  title: 'Paper "Heron"',
  description: '',
  author: 'Acme',
  createdAt,
  tags: [],
  values: [
    value('evil.example', 'domain', {
      tags: ['c2'],
      classification: 'malicious',
      verdict: 'malicious',
    }),
    value('2001:db8::1', 'ip'),
    value("http://evil.example/it's", 'url'),
    value('good.example', 'domain', { classification: 'non_malicious', verdict: 'non_malicious' }),
    value('AS64500', 'asn'),
    value('=HYPERLINK("x")\\', 'other', { exactType: 'cookies_name' }),
    value('CVE-2021-44228', 'cve'),
  ],
};
const write = (format, changes = {}) =>
  [...exportValues(format, { ...list, ...changes }).body].join('');

describe('STIX', () => {
  test('has an escaped pattern for each value, and a vulnerability for a CVE', () => {
    const [, , ...objects] = JSON.parse(write('stix')).objects;
    expect(objects.map(({ pattern, type }) => pattern ?? type)).toEqual([
      "[domain-name:value = 'evil.example']",
      "[ipv6-addr:value = '2001:db8::1']",
      String.raw`[url:value = 'http://evil.example/it\'s']`,
      "[domain-name:value = 'good.example']",
      '[autonomous-system:number = 64500]',
      String.raw`[x-spoor-artifact:value = '=HYPERLINK("x")\\']`,
      'vulnerability',
    ]);
  });

  test.each([[list.values], [[]]])('has no empty list and no dangling reference', (values) => {
    const text = write('stix', { values });
    const { objects } = JSON.parse(text);
    const ids = objects.map(({ id }) => id);
    expect(text).not.toContain('[]');
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids).toEqual(expect.arrayContaining(objects[1].object_refs));
    for (const id of ids) expect(id).toMatch(/^[a-z]+--[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab]/);
  });
});

test('a guid that STIX and MISP would refuse is exported as the same version-4 UUID each time', () => {
  const id = '5b0d0a4e-3a0b-8a57-8d7e-0c1f2a3b4c5d';
  const { uuid } = JSON.parse(write('misp', { id })).Event;
  expect(uuid).toMatch(/^[\da-f]{8}-[\da-f]{4}-4/);
  expect(JSON.parse(write('stix', { id })).objects[1].id).toBe(`report--${uuid}`);
});

test('a bundle that uses TLP:AMBER+STRICT defines it', () => {
  const values = [value('evil.example', 'domain', { tlp: 'amber+strict' })];
  const [, , indicator, marking] = JSON.parse(write('stix', { values })).objects;
  expect(marking).toMatchObject({ id: indicator.object_marking_refs[0], name: 'TLP:AMBER+STRICT' });
});

test('a MISP event flags for detection only what could be blocked', () => {
  const { Event: event } = JSON.parse(write('misp', { tlp: 'amber' }));
  expect(event).toMatchObject({ uuid: list.id, published: false, Tag: [{ name: 'tlp:amber' }] });
  const flagged = event.Attribute.filter(({ to_ids }) => to_ids).map(({ type }) => type);
  expect(flagged).toEqual(['domain', 'ip-dst', 'url']);
});

test('a blocklist leaves out what is harmless or cannot be blocked', () => {
  expect(write('blocklist')).toBe("evil.example\n2001:db8::1\nhttp://evil.example/it's\n");
  expect(write('blocklist', { tlp: 'red' })).toMatch(/^# TLP:RED\n/);
});

test('a formula is inert in the CSV and exact in the JSON', () => {
  expect(write('csv')).toContain(`"'=HYPERLINK(""x"")\\","cookies_name"`);
  expect(JSON.parse(write('json')).values[5].value).toBe('=HYPERLINK("x")\\');
  expect(exportValues('csv', list).fileName).toBe('paper-heron.csv');
});
