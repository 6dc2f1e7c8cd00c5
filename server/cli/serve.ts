import { resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { DEFAULT_PORT, makeConfig } from '#server/platform/config.ts';
import { logInfo } from '#server/platform/log.ts';
import { version } from '#server/platform/paths.ts';
import { releaseUnusedMemory } from '#server/platform/unused-memory.ts';
import { startServer } from '#server/serve.ts';
import {
  type OperationsOptions,
  operationsOptions,
  readTlsIdentity,
  toBackupConfig,
} from './operations-options.ts';
import { dataOption, readList, readPort, setting } from './options.ts';
import { type OutboundOptions, outboundOptions, toOutboundConfig } from './outbound-options.ts';
import { type SsoOptions, ssoOptions, toSsoConfig } from './sso-options.ts';
import { stopOnSignal } from './terminal.ts';

interface ServeOptions extends OperationsOptions, OutboundOptions, SsoOptions {
  data: string;
  host: string;
  port: number;
  baseUrl?: string;
  allowedHosts?: string[];
  trustedProxies?: string[];
  offline?: boolean;
}

function readBaseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url && /^https?:$/.test(url.protocol) && url.pathname === '/') return url.origin;
  throw new InvalidArgumentError(
    'Give a scheme and a host and no path, such as https://spoor.example.com.',
  );
}

async function serve(options: ServeOptions): Promise<void> {
  const { allowedHosts = [], trustedProxies = [], offline = false } = options;
  const config = makeConfig({
    dataDir: resolve(options.data),
    allowedHosts: [options.host.toLowerCase(), ...allowedHosts],
    trustedProxies,
    offline,
    outbound: toOutboundConfig(options),
    sso: toSsoConfig(options),
    backups: toBackupConfig(options),
    logRequests: options.logRequests ?? false,
    threads: true,
  });
  const server = await startServer(config, { ...options, tls: readTlsIdentity(options) });
  const stopReleasing = await releaseUnusedMemory();
  logInfo('Started', { version, port: server.port, pid: process.pid });
  stopOnSignal(async () => {
    logInfo('Stopping');
    stopReleasing();
    await server.stop();
    logInfo('Stopped');
  });

  console.log(`\nSpoor is running at ${config.baseUrl}\nIts data is in ${config.dataDir}`);
  if (server.setupLink) {
    console.log(
      `\nOpen this one-time link to create the first account:\n\n  ${server.setupLink}\n`,
    );
  }
}

export const serveCommand = new Command('serve')
  .description('serve the dashboard and the API')
  .addOption(dataOption())
  .addOption(
    setting('--port <port>', 'the port to listen on; 0 picks a free one')
      .default(DEFAULT_PORT)
      .argParser(readPort),
  )
  .addOption(setting('--host <address>', 'the address to listen on').default('127.0.0.1'))
  .addOption(
    setting(
      '--base-url <url>',
      'where people reach the server, with no path; https makes the cookie Secure',
    ).argParser(readBaseUrl),
  )
  .addOption(
    setting(
      '--allowed-hosts <names>',
      'names to answer to, besides addresses and localhost',
    ).argParser(readList),
  )
  .addOption(
    setting('--trusted-proxies <addresses>', 'whose X-Forwarded-For to believe').argParser(
      readList,
    ),
  )
  .addOption(setting('--offline', 'forbid all outbound contact'))
  .action(serve);
for (const option of [...operationsOptions(), ...ssoOptions(), ...outboundOptions()]) {
  serveCommand.addOption(option);
}
