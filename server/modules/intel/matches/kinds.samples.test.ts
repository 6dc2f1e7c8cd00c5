import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startInstance } from '#testing/instance.ts';
import { samplePath } from '#testing/read-file.ts';

const CASES = '../cases/logs';

async function start() {
  const instance = await startInstance();
  onTestFinished(() => instance.stop());
  return instance.analyst;
}

async function machinesByIndicator({ call }) {
  const { results } = await call('GET /api/v1/matches', { size: 100 });
  return Object.fromEntries(results.map(({ indicator, machines }) => [indicator, machines]));
}

test.each([
  [['http.log', 'ssl.log', 'dns-window.log', 'connect.log', 'iocs.txt']],
  [['iocs.txt', 'http.log', 'ssl.log', 'dns-window.log', 'connect.log']],
])('servers, answers, a URL and CONNECT targets match with their machines: %s', async (files) => {
  const analyst = await start();
  for (const file of files) await analyst.uploadSample(`${CASES}/${file}`);
  await analyst.upload('one.example[.]net\ntwo.example[.]net\n', { file: 'proxy-iocs.txt' });

  expect(await machinesByIndicator(analyst)).toEqual({
    '198.51.100.66': ['10.0.0.5'],
    '198.51.100.67': ['10.0.0.6'],
    '198.51.100.68': ['10.0.0.8'],
    'http://hacked-blog.example/wp/payload.exe': ['10.0.0.5'],
    'one.example.net': ['10.0.0.5'],
    'two.example.net': ['10.0.0.5'],
  });
});

test('every server and URL of a real HTTP log matches', async () => {
  const analyst = await start();
  await analyst.uploadSample('zeek/zat-http.log');
  const rows = readFileSync(samplePath('zeek/zat-http.log'), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => line.split('\t'));
  const servers = rows.map((row) => row[4]);
  const urls = rows.map((row) => new URL(`http://${row[8]}${row[9]}`).href);
  const values = [...new Set([...servers, ...urls])];

  const { results } = await analyst.call('POST /api/v1/lookups', { values });
  expect(results.filter(({ seenIn }) => !seenIn.includes('network'))).toEqual([]);

  await analyst.upload([...new Set(servers)].join('\n'), { file: 'iocs.txt' });
  expect(Object.keys(await machinesByIndicator(analyst)).sort()).toEqual(
    [...new Set(servers)].sort(),
  );
});
