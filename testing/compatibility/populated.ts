import { jsonLines } from '#testing/facts.ts';
import { startInstance } from '#testing/instance.ts';
import { sendExactly } from './send-exactly.ts';

/** The demo, and a page served by a bare address, which the demo lacks. */
export async function startPopulated() {
  const instance = await startInstance({ offline: true });
  await instance.admin.call('POST /api/v1/demo');
  await instance.settled();
  await instance.admin.upload(
    jsonLines({
      timestamp: '2024-03-01T10:00:00Z',
      url: 'https://bare.example',
      input: 'bare.example',
      host: '198.51.100.250',
      failed: false,
      webserver: 'nginx/1.24.0',
      header: { set_cookie: 'sid=1; domain=bare.example' },
      body: 'UA-1234567-1',
    }),
  );

  return { ...instance, send: (...request) => sendExactly(instance, ...request) };
}
