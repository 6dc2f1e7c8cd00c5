import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { newTeam } from '#server/modules/lists/lists.fixture.ts';
import { recipesFor } from '#src/features/lists/recipes.ts';
import { startBind, startDnsmasq, startUnbound } from './debian-servers.ts';
import { startInstance } from './instance.ts';

const REAL = '198.51.100.5';
const zone = `$TTL 60\n@ SOA ns.example. admin.example. 1 60 60 60 60\n@ NS ns.example.\n* A ${REAL}\n`;
/** With a zone's name after it, this would be too long, and BIND would refuse every rule. */
const LONG_NAME = `${`${'a'.repeat(59)}.`.repeat(4)}example`;

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

/** The lines that the list's page gives for one file of a reader. */
function pasted({ url }, reader, where) {
  const { steps } = recipesFor(url).find((recipe) => recipe.reader === reader);
  return steps.find((step) => step.where === where).lines;
}

const download = async ({ url }, format) => (await fetch(`${url}?format=${format}`)).text();

const READERS = {
  Unbound: (list) =>
    startUnbound(
      [
        ...pasted(list, 'Unbound', 'In unbound.conf'),
        'auth-zone:',
        'name: example',
        'zonefile: zone',
      ],
      { files: { zone } },
    ),
  BIND: async (list) =>
    startBind(
      [...pasted(list, 'BIND', 'In named.conf'), 'zone "example" { type primary; file "zone"; };'],
      {
        files: { zone, 'spoor.rpz': await download(list, 'rpz') },
        // It has no upstream, so the policy has to apply to its own zones.
        inOptions: [pasted(list, 'BIND', 'In its options')[0].replace(/;$/, ' recursive-only no;')],
      },
    ),
  dnsmasq: async (list) =>
    startDnsmasq(['addn-hosts=hosts', `address=/example/${REAL}`], {
      files: { hosts: await download(list, 'hosts') },
    }),
};

async function expectAnswers(reader, list, expected) {
  await instance.settled();
  const server = await READERS[reader](list);
  const ask = (name) =>
    server
      .client()
      .resolve4(name)
      .then(String, ({ code }) => code);
  try {
    await vi.waitFor(async () => {
      for (const [name, answer] of Object.entries(expected)) {
        expect(await ask(name), name).toBe(answer);
      }
    }, 20_000);
  } finally {
    await server.stop();
  }
}

test.each(Object.keys(READERS))(
  '%s blocks a listed name until an analyst clears it',
  async (reader) => {
    const team = await newTeam(instance);
    await team.report(['bad.example', 'worse.example', LONG_NAME, '203.0.113.0/24', '2001:db8::1']);
    const list = await team.create();
    const [blocked, beneath] =
      reader === 'dnsmasq' ? ['0.0.0.0', REAL] : ['ENOTFOUND', 'ENOTFOUND'];
    await expectAnswers(reader, list, {
      'bad.example': blocked,
      'www.worse.example': beneath,
      'good.example': REAL,
    });

    await team.classify('bad.example', 'non_malicious');
    await team.classify('www.worse.example', 'non_malicious');
    await expectAnswers(reader, list, {
      'worse.example': blocked,
      'bad.example': REAL,
      'www.worse.example': REAL,
    });
  },
  90_000,
);
