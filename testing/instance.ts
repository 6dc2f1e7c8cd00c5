import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { splitRouteKey } from '#contract/route.ts';
import { modules } from '#server/modules/registry.ts';
import { createApiKey, createUser, ensureTenant, loadCaller } from '#server/platform/auth/users.ts';
import { makeConfig } from '#server/platform/config.ts';
import { startServer } from '#server/serve.ts';
import { prepareDataFolder } from '#server/store/data-folder.ts';
import { chooseEngine } from './engine.ts';
import { samplePath } from './read-file.ts';

export const basic = (username, key) => `Basic ${btoa(`${username}:${key}`)}`;

/** Calls routes by name, over HTTP, with these headers. */
export function clientOf(url, headers = {}) {
  /** Any outcome, as `{ status, body, headers }`. A `file` is sent as the body. */
  async function request(route, input = {}, { file = undefined, ...options } = {}) {
    const { method, path } = splitRouteKey(route);
    const fields = { ...input };
    const address = new URL(
      url +
        path.replace(/:(\w+)/g, (_, name) => {
          const value = fields[name];
          delete fields[name];
          return encodeURIComponent(value);
        }),
    );
    const inQuery = method === 'GET' || file !== undefined;
    for (const [name, value] of inQuery ? Object.entries(fields) : []) {
      if (value === undefined) continue;
      address.searchParams.set(name, typeof value === 'object' ? JSON.stringify(value) : value);
    }
    const body = inQuery ? file : JSON.stringify(fields);
    const response = await fetch(address, {
      method,
      body,
      headers: { ...headers, ...options.headers },
    });
    const isJson = response.headers.get('content-type')?.startsWith('application/json');
    const text = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : text,
    };
  }

  /** The body of a call that must succeed. */
  async function call(route, input = {}, options = {}) {
    const { status, body, text } = await request(route, input, options);
    if (status !== 200) throw new Error(`${route} gave ${status}: ${text}`);
    return body;
  }

  /** Imports content and waits until all that follows from it can be queried. */
  const upload = (file, input = {}) =>
    call('POST /api/v1/imports', { wait: true, ...input }, { file });
  const uploadSample = (name, input = {}) =>
    upload(readFileSync(samplePath(name)), { file: basename(name), ...input });

  return { request, call, upload, uploadSample, headers };
}

/**
 * The real server on loopback, on a fresh data folder, with two tenants: `operator`, `admin`,
 * `analyst` and `viewer` belong to one, and `stranger` is the admin of the other.
 */
export async function startInstance(settings = {}) {
  const dataDir = mkdtempSync(join(tmpdir(), 'spoor-test-'));
  prepareDataFolder(dataDir, modules);
  await chooseEngine(dataDir);
  const server = await startServer(makeConfig({ dataDir, ...settings }), {
    host: '127.0.0.1',
    port: 0,
  });
  const { services } = server;
  const url = `http://127.0.0.1:${server.port}`;

  async function addUser(email, role, tenant = 'Acme') {
    const db = services.workspace;
    const tenantId = await ensureTenant(db, tenant);
    const userId = await createUser(db, { tenantId, email, role });
    const { key } = await createApiKey(db, { tenantId, userId }, 'Test');
    const caller = await loadCaller(db, userId, 'key');
    return { ...clientOf(url, { authorization: basic(email, key) }), email, key, caller };
  }

  return {
    url,
    dataDir,
    services,
    server,
    addUser,
    operator: await addUser('operator@acme.example', 'admin'),
    admin: await addUser('admin@acme.example', 'admin'),
    analyst: await addUser('analyst@acme.example', 'analyst'),
    viewer: await addUser('viewer@acme.example', 'viewer'),
    stranger: await addUser('admin@other.example', 'admin', 'Other'),
    anonymous: clientOf(url),
    /** Resolves when background jobs have done all that is due. */
    settled: () => server.jobs.settled(),
    async stop() {
      await server.stop();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
