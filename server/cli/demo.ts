import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { company } from '#server/demo/story.ts';
import { DEMO_LIMITS } from '#server/modules/account/demo.ts';
import { changeTenant } from '#server/modules/account/tenants.ts';
import { loadDemo } from '#server/modules/demo/demo.ts';
import { hashPassword, newToken } from '#server/platform/auth/secrets.ts';
import { createApiKey, createUser, ensureTenant, loadCaller } from '#server/platform/auth/users.ts';
import { DEFAULT_PORT, makeConfig } from '#server/platform/config.ts';
import { startServer } from '#server/serve.ts';
import { readPort, setting, withServices } from './options.ts';
import { stopOnSignal } from './terminal.ts';

async function serveDemo({ port }: { port: number }): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), 'spoor-demo-'));
  process.on('exit', () => rmSync(dataDir, { recursive: true, force: true }));
  const demoSignIn = { email: 'demo@example.com', password: newToken().slice(0, 16) };
  let apiKey = '';

  console.log('Loading the demo…');
  await withServices(dataDir, async (services) => {
    const db = services.workspace;
    const tenantId = await ensureTenant(db, company.name);
    const passwordHash = await hashPassword(demoSignIn.password);
    const userId = await createUser(db, {
      tenantId,
      email: demoSignIn.email,
      role: 'admin',
      passwordHash,
    });
    apiKey = (await createApiKey(db, { tenantId, userId }, 'Demo')).key;
    const caller = await loadCaller(db, userId, 'session');
    if (!caller) return;
    await loadDemo(services, caller);
    await changeTenant(db, caller, { id: tenantId, ...DEMO_LIMITS });
  });

  const config = makeConfig({ dataDir, demoSignIn, offline: true, threads: true });
  stopOnSignal((await startServer(config, { host: '127.0.0.1', port })).stop);
  console.log(`
The demo is running at ${config.baseUrl}

  E-mail    ${demoSignIn.email}
  Password  ${demoSignIn.password}
  API key   ${apiKey}

Its data is invented, nothing leaves this machine, and all changes go when it stops.`);
}

export const demoCommand = new Command('demo')
  .description('serve a demo workspace from a throwaway folder')
  .addOption(
    setting('--port <port>', 'the port to listen on').default(DEFAULT_PORT).argParser(readPort),
  )
  .action(serveDemo);
