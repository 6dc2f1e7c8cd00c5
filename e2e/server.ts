import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const COMMAND = fileURLToPath(new URL('../bin/spoor.js', import.meta.url));

interface Running {
  url: string;
  stop: () => Promise<void>;
}

/** Runs the built command on a free port until it has printed what `ready` matches. */
async function start(args: string[], ready: RegExp): Promise<Running & { printed: string[] }> {
  const child = spawn(process.execPath, [COMMAND, ...args, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  let output = '';
  const [, url = '', ...printed] = await new Promise<string[]>((resolve, reject) => {
    child.stdout.on('data', (chunk) => {
      output += chunk;
      const match = ready.exec(output);
      if (match) resolve(match);
    });
    void exited.then(() => reject(new Error(`spoor ${args[0]} ended early:\n${output}`)));
  });

  async function stop(): Promise<void> {
    child.kill();
    await exited;
  }
  return { url, printed, stop };
}

/** `spoor serve` on an empty data folder. */
export async function serve(
  flags: string[] = [],
): Promise<Running & { dataDir: string; setupLink: string }> {
  const dataDir = mkdtempSync(join(tmpdir(), 'spoor-e2e-'));
  const server = await start(
    ['serve', '--data', dataDir, ...flags],
    /running at (\S+).*?(\S+\/setup#\S+)\n/s,
  );

  async function stop(): Promise<void> {
    await server.stop();
    rmSync(dataDir, { recursive: true, force: true });
  }
  return { url: server.url, setupLink: server.printed[0] ?? '', dataDir, stop };
}

export async function serveDemo(): Promise<Running & Record<'email' | 'password' | 'key', string>> {
  const { url, printed, stop } = await start(
    ['demo'],
    /running at (\S+).*E-mail +(\S+).*Password +(\S+).*API key +(\S+)\n/s,
  );
  const [email = '', password = '', key = ''] = printed;
  return { url, email, password, key, stop };
}
