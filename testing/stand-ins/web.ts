import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { onLoopback } from './loopback.ts';

/** The ways in which a service fails. Each is a reply for `serve`. */
export const FAULTS = {
  timeout: { hang: true },
  401: { status: 401, body: { detail: 'Authentication required' } },
  429: { status: 429, headers: { 'retry-after': '120' }, body: '' },
  500: { status: 500, body: 'Internal Server Error' },
  'a cut-off body': { body: '{"data": [{"query": "cut', cutOff: true },
  'HTML with 200': {
    body: '<!DOCTYPE html>\n<html><body>Sign in at wifi.example.com</body></html>',
  },
};

function send(response, { status = 200, headers = {}, body = '' as unknown, ...how }) {
  if (how.hang) return;
  if (how.trickle) {
    const timer = setInterval(() => response.write(body), 20);
    return void response.on('close', () => clearInterval(timer));
  }
  const content = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  const length = Buffer.byteLength(content) + (how.cutOff ? 100 : 0);
  response.writeHead(status, { 'content-length': length, ...headers });
  if (how.cutOff) response.write(content, () => response.destroy());
  else response.end(content);
}

/**
 * A web server. `serve(prefix, reply)` answers the paths with that prefix, the latest call winning.
 * A reply is `{status, headers, body, hang, cutOff, trickle}`, or a function of the request that gives one.
 */
export async function startWeb(tls = undefined, delayMs = 0) {
  let routes = [];
  const requests = [];
  async function answer(incoming, response) {
    const url = new URL(incoming.url, 'http://stand-in.test');
    const { method, headers } = incoming;
    const query = Object.fromEntries(url.searchParams);
    const request = { method, headers, query, path: url.pathname, body: await text(incoming) };
    requests.push(request);
    response.on('close', () => Object.assign(request, { closed: true }));
    if (delayMs > 0) await sleep(delayMs);
    const reply = routes.findLast(({ prefix }) => url.pathname.startsWith(prefix))?.reply;
    const chosen = typeof reply === 'function' ? await reply(request) : reply;
    send(response, chosen ?? { status: 404, body: '<html>Not found</html>' });
  }

  const handshake = delayMs > 0 && { SNICallback: (_, done) => setTimeout(done, delayMs, null) };
  const { port, stop } = await onLoopback(
    tls ? createTlsServer({ ...tls, ...handshake }, answer) : createServer(answer),
  );
  return {
    port,
    stop,
    requests,
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}`,
    serve: (prefix, reply) => void routes.push({ prefix, reply }),
    requestsTo: (prefix) => requests.filter(({ path }) => path.startsWith(prefix)),
    reset() {
      routes = [];
      requests.length = 0;
    },
  };
}
