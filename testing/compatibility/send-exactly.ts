import { request } from 'node:http';
import { json } from 'node:stream/consumers';

/** Sends exactly what it is given, as `fetch` will not: a body on GET, and no content type. */
export const sendExactly = (instance, method, path, body = undefined, headers = {}) =>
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
