// Puts the same few questions to each real server, and returns what it wrote.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { decode, encode } from 'dns-packet';
import { expect, vi } from 'vitest';
import { startBind, startDnsmasq, startSquid, startUnbound } from '#testing/debian-servers.ts';
import { onLoopback } from '#testing/stand-ins/loopback.ts';

export const [ANNA, BEN] = ['127.0.0.7', '127.0.0.8'];
export const ZONE = 'America/New_York';

const ignore = () => undefined;

/** Waits for the line of a last question, so that all before it are written. */
async function ask(server, logs = ['log'], isReady = ignore) {
  try {
    await vi.waitFor(isReady, 10_000);
    await server.client(ANNA).resolve4('www.shop.example');
    await server.client(BEN).resolve4('www.shop.example');
    await server.client(BEN).resolve4('ads.example').catch(ignore);
    await server.client(ANNA).resolveTxt('last.example').catch(ignore);
    await vi.waitFor(() => expect(server.read(logs[0])).toContain('last.example'));
    return logs.map(server.read);
  } finally {
    await server.stop();
  }
}

/** dnsmasq writes `reply` lines only for what it forwards, so it gets this to forward to. */
async function startShop() {
  const answers = [
    { name: 'www.shop.example', type: 'CNAME', ttl: 60, data: 'edge.cdn.example' },
    { name: 'edge.cdn.example', type: 'A', ttl: 60, data: '203.0.113.5' },
    { name: 'edge.cdn.example', type: 'A', ttl: 60, data: '203.0.113.6' },
  ];
  const socket = createSocket('udp4').on('message', (packet, from) => {
    const { id, questions } = decode(packet);
    const reply = encode({ type: 'response', flags: 0x180, id, questions, answers });
    socket.send(reply, from.port, from.address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return socket;
}

export async function dnsmasqLog(logging) {
  const shop = await startShop();
  const settings = [logging, `server=/shop.example/127.0.0.1#${shop.address().port}`];
  settings.push('address=/ads.example/0.0.0.0', 'local=/last.example/');
  const [log] = await ask(await startDnsmasq(settings, { zone: ZONE })).finally(() => shop.close());
  return log;
}

export async function unboundLog(logging) {
  const settings = [
    'local-zone: "example." static',
    'local-data: "www.shop.example. A 203.0.113.5"',
    'local-zone: "ads.example." always_nxdomain',
  ];
  const [log] = await ask(await startUnbound([...settings, ...logging], { zone: ZONE }));
  return log;
}

/** One log for each way to print the time. */
export async function bindLogs(times) {
  const top = '$TTL 60\n@ SOA ns.example. admin.example. 1 60 60 60 60\n@ NS ns.example.\n';
  const files = {
    zone: `${top}ns A 127.0.0.1\nwww.shop A 203.0.113.5\nads A 203.0.113.9\n`,
    policy: `${top}ads.example CNAME .\n`,
  };
  const labels = 'print-category yes; print-severity yes;';
  const all = times.map((time) => `to-${time};`).join(' ');
  const settings = [
    'zone "example" { type primary; file "zone"; };',
    'zone "policy.test" { type primary; file "policy"; };',
    'logging {',
    ...times.map(
      (time, index) =>
        `channel to-${time} { file "${time}"; print-time ${time}; ${index ? labels : ''} };`,
    ),
    `category queries { ${all} }; category rpz { ${all} }; };`,
  ];
  const inOptions = ['response-policy { zone "policy.test"; } recursive-only no;'];
  const server = await startBind(settings, { files, inOptions, zone: ZONE });
  return ask(server, times, () => expect(server.read('default.log')).toContain('reload done'));
}

/** One log for each of Squid's built-in formats, and the port of the site that was asked for. */
export async function squidLogs(formats) {
  const site = await onLoopback(createServer((_, reply) => reply.end('hello')));
  const logs = (pathOf) => formats.map((name) => `access_log stdio:${pathOf(name)} ${name}`);
  const squid = await startSquid(['shop.example'], logs, { zone: ZONE });

  async function send(method, path) {
    const where = { host: '127.0.0.1', port: squid.port, localAddress: ANNA, agent: false };
    const sent = request({ ...where, method, path, headers: { host: 'other.example' } }).end();
    const [reply, tunnel] = await once(sent, method === 'CONNECT' ? 'connect' : 'response');
    await once(tunnel ? tunnel.destroy() : reply.resume(), 'close');
  }

  try {
    await send('GET', `http://anna:secret@shop.example:${site.port}/cart?token=secret`);
    await send('CONNECT', `shop.example:${site.port}`);
    await send('GET', 'http://ads.example/banner.js');
    for (const name of formats) {
      await vi.waitFor(() => expect(squid.read(name)).toMatch(/^(?=.*CONNECT)(?=.*banner)/s));
    }
    return { logs: formats.map(squid.read), port: site.port };
  } finally {
    await Promise.all([squid.stop(), site.stop()]);
  }
}
