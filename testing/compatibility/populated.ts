import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { jsonLines } from '#testing/facts.ts';
import { startInstance } from '#testing/instance.ts';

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

  /** Sends exactly what it is given, as `fetch` will not: a body on GET, and no content type. */
  const send = (method, path, body = undefined, headers = {}) =>
    new Promise((resolve, reject) => {
      const sent = body === undefined ? '' : JSON.stringify(body);
      const all = {
        ...instance.admin.headers,
        'content-length': Buffer.byteLength(sent),
        ...headers,
      };
      request(instance.url, { method, path, headers: all }, async (response) =>
        resolve({
          status: response.statusCode,
          headers: response.headers,
          body: await json(response),
        }),
      )
        .on('error', reject)
        .end(sent);
    });

  return { ...instance, send };
}
