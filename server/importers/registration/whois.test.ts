import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openFile } from '#server/store/ingest/content.ts';
import { readContent } from '#testing/read-file.ts';
import { readRegistryDate } from './registry-date.ts';
import { readWhois, whois } from './whois.ts';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), 'utf8');

const LAYOUTS = {
  'thin-then-thick': {
    name: 'heron.example',
    registered: '2020-05-01T10:00:00.000Z',
    expires: null,
    statuses: ['clientHold'],
    nameServers: ['ns1.heron.example'],
    whoisServer: 'whois.registrar.example',
  },
  sections: {
    registrar: 'Example Registrar',
    registered: '1999-12-10T00:00:00.000Z',
    expires: '2027-04-21',
    nameServers: ['ns1.heron.example', 'ns2.heron.example'],
    contacts: {
      registrant: { organization: 'Airone Srl', street: 'Via Esempio 1, Roma' },
      admin: { name: 'Ada Esempio' },
    },
  },
  handles: {
    registered: '2022-01-04T09:26:15.000Z',
    updated: null,
    nameServers: ['ns1.heron.example'],
    contacts: {
      registrant: { name: 'Jan Vzor', organization: 'Volavka s.r.o.' },
      admin: { name: 'Eva Vzorová' },
    },
  },
  dotted: {
    registrar: 'Example Registrar',
    expires: '2027-07-04T10:15:55.000Z',
    nameServers: ['ns1.heron.example'],
    contacts: { registrant: { name: 'Haikara Oy', telephone: '+358.95550100' } },
  },
  brackets: {
    registered: '2005-05-30',
    updated: '2024-02-29T16:05:03.000Z',
    contacts: { registrant: { organization: 'Sagi Corporation' } },
  },
  'month-first': {
    registered: '2016-11-29',
    expires: '2027-01-03',
    contacts: { registrant: { organization: 'Reiger BV', name: 'Anna Voorbeeld' } },
  },
  'holder-first': {
    expires: '2027-11-15T14:40:48.000Z',
    nameServers: ['ns1.heron.example'],
    contacts: { registrant: { name: 'Ana Ejemplo' }, tech: { email: 'luis@heron.example' } },
  },
  'no-colon': {
    name: 'heron.example',
    registered: '2003-01-25T18:26:32.000Z',
    nameServers: ['ns1.heron.example'],
  },
  network: {
    type: 'network',
    name: '192.0.2.0/26',
    range: { first: '192.0.2.16', last: '192.0.2.39' },
    label: 'HERON-NET',
    registered: null,
    contacts: {
      registrant: { organization: 'Heron Digital', street: 'Voorbeeldstraat 1, Delft' },
      tech: { name: 'Heron NOC', email: 'noc@heron.example' },
    },
  },
};

test.each(Object.entries(LAYOUTS))('the layout "%s" is read', async (name, expected) => {
  const { format, documents } = await readContent(fixture(name));
  expect(format).toBe('whois');
  expect(documents).toMatchObject([{ body: { ...expected, rawText: fixture(name) } }]);
});

test('redaction placeholders are neither fields nor pivots', async () => {
  const { documents, sightings } = await readContent(fixture('thin-then-thick'));
  expect(documents[0].time).toBe(Date.parse('2026-03-04T17:20:00Z'));
  expect(documents[0].body.contacts).toEqual({
    registrant: { organization: 'Heron <b>Digital</b>', country: 'NA' },
    tech: { email: 'ops@heron.example' },
  });
  expect(sightings.map(({ attribute }) => attribute)).toEqual([
    'domain',
    'registrar',
    'nameserver',
    'organization',
    'email',
  ]);
});

test('a reply that gives nothing but a holder is still recognised', async () => {
  const { format } = await readContent('Domain Name: heron.example\nRegistrant Name: Ada Example');
  expect(format).toBe('whois');
});

test('replies saved one after another are each a record', async () => {
  const text = [fixture('handles'), fixture('network'), 'aut-num: AS64500\nas-name: HERON'];
  const { documents } = await readContent(text.join('\n'));
  expect(documents.map(({ key }) => key)).toEqual(['heron.example', '192.0.2.0/26', 'AS64500']);
});

test('a reply that names variants is filed under each', async () => {
  const { documents } = await readContent(
    'Domain Name: bücher.example\nDomain Name: buecher.example\nRegistrar: Example Registrar',
  );
  expect(documents.map(({ key, body }) => [key, body.registrar])).toEqual([
    ['xn--bcher-kva.example', 'Example Registrar'],
    ['buecher.example', 'Example Registrar'],
  ]);
});

test.each(['Not displayed due to GDPR', 'HIDDEN!', 'Daten nicht öffentlich', 'Whois Privacy'])(
  '%j is no holder, and neither is the line after it',
  (notice) => {
    const { registration } = readWhois(`Domain: heron.example\nRegistrant:\n  ${notice}\n  FR`);
    expect(registration.contacts).toEqual({ registrant: { country: 'FR' } });
  },
);

test.each([
  ['No match for "FREE.EXAMPLE".', 'file'],
  ['Domain: free.example\nStatus: free', 'file'],
  ['Domain:\tfree.example\nStatus:\tAVAILABLE', 'file'],
  ['domain_name: free.example\nquery_status: 220 Available', 'file'],
  ["% Information related to 'free.example'\n%ERROR:101: no entries found", 'file'],
  ['Domain not found. See whois.registry.example', 'free.example.txt'],
])('%j in %s is stored as not registered', async (text, name) => {
  const { documents } = await readContent(text, { name });
  expect(documents).toMatchObject([{ kind: 'no-registration', key: 'free.example' }]);
});

test('a no-match among records is stored, and a registrar’s does not undo the registry’s record', async () => {
  const text = `${fixture('dotted')}\nNo match for "HERON.EXAMPLE".\nNo match for "FREE.EXAMPLE".`;
  expect((await readContent(text)).documents).toMatchObject([
    { kind: 'registration', key: 'heron.example' },
    { kind: 'no-registration', key: 'free.example' },
  ]);
});

test.each([
  ['No match for "WWW.HERON.EXAMPLE".', 'not-found'],
  ['%ERROR:101: no entries found', 'not-found'],
  ['WHOIS LIMIT EXCEEDED - try again later', 'throttled'],
  ['Domain: busy.example\n% Too many requests', 'throttled'],
])('%j says nothing of any domain', async (text, outcome) => {
  const { documents, rejections } = await readContent(text);
  expect(readWhois(text).outcome).toBe(outcome);
  expect(documents).toEqual([]);
  expect(rejections).toHaveLength(1);
});

test.each([
  'The lure at hxxps://lure[.]example was new.\n\nDomain: lure.example\nRegistrar: Quickname',
  'Domain: lure.example\nStatus: active\n\nDomain: other.example\nStatus: sinkholed',
])("an analyst's notes are not taken for a registry's reply", async (text) => {
  const file = await openFile({ name: 'notes', bytes: Buffer.from(text) });
  expect(whois.detect(file.head)).toBe(false);
});

test.each([
  ['04.01.2022 09:26:15', '2022-01-04T09:26:15.000Z'],
  ['2022-01-04T09:26:15-0330', '2022-01-04T12:56:15.000Z'],
  ['2022-01-04 09:26:15 (UTC+8)', '2022-01-04T01:26:15.000Z'],
  ['2022-01-04 09:26:15 +02:00', '2022-01-04T07:26:15.000Z'],
  ['Tue Jan  4 09:26:15 GMT 2022', '2022-01-04T09:26:15.000Z'],
  ['09:26:15 04-Jan-2022', '2022-01-04T09:26:15.000Z'],
  ['4th January 2022', '2022-01-04'],
  ['2022-Jan-04.', '2022-01-04'],
  ['20220104 #162310', '2022-01-04'],
  ['Before 2001', null],
  ['before 19950101', null],
  ['31.02.2022', null],
])('the date %j is %j', (text, expected) => {
  expect(readRegistryDate(text)).toBe(expected);
});
