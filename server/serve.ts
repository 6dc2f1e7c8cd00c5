import type { AddressInfo } from 'node:net';
import { setupLink } from '#server/platform/auth/setup.ts';
import type { Config } from '#server/platform/config.ts';
import { tryLock } from '#server/platform/db/lock.ts';
import { conflict, errorCode } from '#server/platform/errors.ts';
import type { TlsIdentity } from '#server/platform/http/app.ts';
import { JobRunner } from '#server/platform/jobs/runner.ts';
import type { Services } from '#server/platform/services.ts';
import { openServices, prepareDataFolder } from '#server/store/data-folder.ts';
import { modules } from './modules/registry.ts';

export interface Listening {
  host: string;
  port: number;
  /** Without it, the address on which the server listens. */
  baseUrl?: string;
  tls?: TlsIdentity;
}

export interface RunningServer {
  services: Services;
  jobs: JobRunner;
  port: number;
  /** The one-time link that creates the operator, while there is no account. */
  setupLink: string | null;
  stop(): Promise<void>;
}

const GRACE_MS = 5000;

function localUrl({ host, tls }: Listening, port: number): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `${tls ? 'https' : 'http'}://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

/** Migrates the data folder, then serves the dashboard and the API and runs the jobs. */
export async function startServer(config: Config, listening: Listening): Promise<RunningServer> {
  // Loaded only now, so that other commands start without the web server.
  const { createApp } = await import('#server/platform/http/app.ts');
  prepareDataFolder(config.dataDir, modules);
  const releaseFolder = tryLock(config.dataDir, 'server');
  if (!releaseFolder) throw conflict(`Another Spoor is already serving ${config.dataDir}.`);

  const services = openServices(config, modules);
  const app = await createApp(services, listening.tls);
  const jobs = new JobRunner(services);
  const moduleStops: (() => Promise<void>)[] = [];

  async function stop(): Promise<void> {
    const impatience = setTimeout(() => app.server.closeAllConnections(), GRACE_MS);
    await app.close();
    clearTimeout(impatience);
    await jobs.stop();
    for (const stopModule of moduleStops) await stopModule();
    await services.close();
    releaseFolder?.();
  }

  try {
    for (const module of modules) {
      const stopModule = await module.onServe?.(services);
      if (stopModule) moduleStops.push(stopModule);
    }
    await app.listen({ host: listening.host, port: listening.port });
  } catch (error) {
    await stop();
    if (errorCode(error) !== 'EADDRINUSE') throw error;
    throw conflict(
      `Port ${listening.port} is in use. Stop what uses it, or choose another with --port.`,
    );
  }

  const { port } = app.server.address() as AddressInfo;
  config.baseUrl = listening.baseUrl ?? localUrl(listening, port);
  await jobs.start();
  return { services, jobs, port, setupLink: await setupLink(services), stop };
}
