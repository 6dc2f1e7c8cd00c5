import { expect, test } from 'vitest';
import { readContent } from '#testing/read-file.ts';
import { readRdap } from './rdap.ts';

const entity = (role, properties, entities = []) => ({
  roles: [role],
  vcardArray: ['vcard', properties.map(([name, value, more = {}]) => [name, more, 'text', value])],
  entities,
});

test('a domain gives its dates, registrar and contacts, without what is redacted', async () => {
  const reply = {
    objectClassName: 'domain',
    ldhName: 'HERON.EXAMPLE',
    nameservers: [{ ldhName: 'NS1.HERON.EXAMPLE.' }],
    events: [
      { eventAction: 'registration', eventDate: '2020-05-01T00:00:00-04:00' },
      { eventAction: 'last update of RDAP database', eventDate: '2026-03-04T17:20:00Z' },
    ],
    entities: [
      entity('registrant', [
        ['fn', 'REDACTED FOR PRIVACY'],
        ['org', 'Heron Digital'],
        ['adr', ['', '', ['1 Quay', 'Unit 2'], 'Delft', '', '', ''], { cc: 'NL' }],
        ['tel', 'tel:+31.155550100;ext=1', { type: ['fax'] }],
      ]),
      entity(
        'registrar',
        [['fn', 'Example Registrar']],
        [
          entity('abuse', [['email', 'abuse@registrar.example']]),
          entity('technical', [['email', 'noc@registrar.example']]),
        ],
      ),
    ],
  };
  const [{ key, time, body }] = (await readContent(JSON.stringify(reply, null, 2))).documents;

  expect([key, time]).toEqual(['heron.example', Date.parse('2026-03-04T17:20:00Z')]);
  expect(body).toMatchObject({
    registrar: 'Example Registrar',
    registered: '2020-05-01T04:00:00.000Z',
    expires: null,
    nameServers: ['ns1.heron.example'],
  });
  expect(body.contacts).toEqual({
    registrant: {
      organization: 'Heron Digital',
      fax: '+31.155550100',
      street: '1 Quay, Unit 2',
      city: 'Delft',
      country: 'NL',
    },
    abuse: { email: 'abuse@registrar.example' },
  });
});

test.each([
  [{ startAddress: '2001:db8::', endAddress: '2001:db8::ffff' }, '2001:db8::/112'],
  [{ startAddress: '192.0.2.0', endAddress: '192.0.2.191' }, '192.0.2.0/24'],
  [{ objectClassName: 'autnum', startAutnum: 64_500 }, 'AS64500'],
])('%j is the record of %s', (reply, name) => {
  expect(readRdap(reply)).toMatchObject({ registration: { name } });
});

test.each([
  [{ errorCode: 404 }, 'not-found'],
  [{ errorCode: 429 }, 'throttled'],
  [{ objectClassName: 'nameserver', ldhName: 'ns1.heron.example' }, 'unreadable'],
  [{ startAddress: '192.0.2.9', endAddress: '192.0.2.1' }, 'unreadable'],
])('%j is no record', (reply, outcome) => {
  expect(readRdap(reply).outcome).toBe(outcome);
});
