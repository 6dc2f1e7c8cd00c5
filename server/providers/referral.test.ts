import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { watch } from '#server/modules/alerts/alerts.fixture.ts';
import { answered, ask, startConnected, useProviders } from '#testing/live.ts';
import { rdapDomain } from '#testing/stand-ins/replies.ts';
import { startWhois } from '#testing/stand-ins/whois.ts';

let instance, internet, web, admin;
beforeAll(async () => {
  ({ instance, internet, web, admin } = await startConnected({ level: 'target' }));
  await useProviders(admin, ['rdap']);
});
afterAll(() => instance.stop());
beforeEach(() => internet.reset());

const history = (query) => admin.call('GET /pt/v2/whois', { query, history: true, timeout: 0 });
const HOLDER = { roles: ['registrant'], vcardArray: ['vcard', [['org', {}, 'text', 'Heron']]] };

async function askAnew(name) {
  await answered(instance);
  await instance.services.workspace.deleteFrom('answers').where('subject', '=', name).execute();
  return (await ask(instance, admin, name)).rdap.state;
}

function serve(name, registrarStatus, changes = {}) {
  internet.reset();
  const links = [{ rel: 'related', href: `${web.url}/registrar/domain/${name}` }];
  web.serve('/registry/', { body: { ...rdapDomain(name, 'Quickname', links), ...changes } });
  const events = [{ eventAction: 'registration', eventDate: '2015-02-28T16:00:00Z' }];
  const body = { ...rdapDomain(name, ''), entities: [HOLDER], events };
  web.serve('/registrar/', { status: registrarStatus, body });
}

test('a registrar’s refusal keeps the registry’s part, and only a real change is told', async () => {
  const name = 'thin.example';
  serve(name, 403);
  const project = await watch(instance, admin, [name]);
  expect(await askAnew(name)).toBe('cut-short');
  expect((await history(name)).results).toMatchObject([{ registrar: 'Quickname', partial: true }]);

  for (const status of [200, 403]) {
    serve(name, status);
    await askAnew(name);
    expect((await history(name)).results).toMatchObject([
      { organization: 'Heron', partial: status === 403 },
    ]);
  }
  expect(await project.alerts()).toEqual([]);

  serve(name, 403, { nameservers: [{ ldhName: 'ns.other.example' }] });
  await askAnew(name);
  expect(await project.alerts()).toMatchObject([{ change: 'nameserver' }]);
}, 30_000);

test('so does that of a registrar’s WHOIS server', async () => {
  const registrar = await startWhois();
  registrar.answers['thin.test'] = 'Too many requests\n';
  const replies = [
    `refer: ${internet.whois.host}\n`,
    `Domain Name: thin.test\nRegistrar WHOIS Server: ${registrar.host}\nRegistrar: Quickname\n`,
  ];
  Object.defineProperty(internet.whois.answers, 'thin.test', { get: () => replies.shift() });
  const state = await askAnew('thin.test').finally(registrar.stop);
  expect([state, registrar.queries]).toEqual(['cut-short', ['thin.test']]);
  expect((await history('thin.test')).results).toMatchObject([{ partial: true }]);
});

test('a free name is stored as not registered, and its monitor tells when it is taken', async () => {
  const name = 'free.example';
  const project = await watch(instance, admin, [name]);
  expect(await askAnew(name)).toBe('empty');
  expect(await history(`www.${name}`)).toMatchObject({
    results: [],
    notRegistered: { domain: name },
  });
  const { status, body } = await admin.request('GET /pt/v2/whois', { query: name, timeout: 0 });
  expect([status, JSON.stringify(body)]).toEqual([404, expect.stringContaining('not registered')]);

  serve(name, 200);
  await askAnew(name);
  expect(await history(name)).not.toHaveProperty('notRegistered');
  expect(await project.alerts()).toMatchObject([{ change: 'registered' }]);
}, 30_000);

test('a web page with status 404 does not say that a name is free', async () => {
  web.serve('/registry/', { status: 404, body: '<html>Moved away</html>' });
  expect(await askAnew('moved.example')).toBe('failed');
  expect(await history('moved.example')).not.toHaveProperty('notRegistered');
});

test('nor does a registry that does not keep the names under that suffix', async () => {
  const root = `refer: ${internet.whois.host}\n`;
  for (const name of ['example.ac.uk', 'example.co.uk']) {
    const replies = [root, `No match for "${name}".\n`];
    Object.defineProperty(internet.whois.answers, name, { get: () => replies.shift() });
  }
  expect(await askAnew('example.ac.uk')).toBe('failed');
  expect(await history('example.ac.uk')).not.toHaveProperty('notRegistered');
  expect(await askAnew('example.co.uk')).toBe('empty');
});
