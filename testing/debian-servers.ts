// Debian's dnsmasq, Unbound, BIND and Squid on loopback. None of them is given a way out.
import { spawn } from 'node:child_process';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { debianProgram } from '../scripts/debian-programs.js';
import { onLoopback } from './stand-ins/loopback.ts';

/**
 * `configure` gets the port and a function that gives the path of a file, and returns the
 * program's arguments and configuration. `files` are written beside it, and `zone` is its TZ.
 */
async function startServer(program, configure, { files = {}, zone = 'UTC' } = {}) {
  const { port, stop: release } = await onLoopback(createServer());
  await release();
  const folder = mkdtempSync(join(tmpdir(), `spoor-${program}-`));
  // Squid gives up root, and then reads and writes its files.
  chmodSync(folder, 0o777);
  const pathOf = (name) => join(folder, name);
  const { args, config } = configure(port, pathOf);
  for (const [name, content] of Object.entries({ ...files, config: `${config.join('\n')}\n` })) {
    writeFileSync(pathOf(name), content, { mode: 0o644 });
  }

  const { path, env } = debianProgram(program);
  const child = spawn(path, args, { cwd: folder, env: { ...env, TZ: zone } });
  const closed = once(child, 'close');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  async function stop() {
    child.kill();
    await closed;
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    await vi.waitFor(async () => {
      const socket = connect(port, '127.0.0.1');
      await once(socket, 'connect');
      socket.destroy();
    }, 30_000);
  } catch {
    await stop();
    throw new Error(`${program} did not start: ${output}`);
  }
  return {
    port,
    stop,
    read: (name = 'log') => readFileSync(pathOf(name), 'utf8'),
    /** A resolver that asks this server, from one of the loopback addresses. */
    client(address = '127.0.0.1') {
      const resolver = new Resolver({ timeout: 5000, tries: 1 });
      resolver.setServers([`127.0.0.1:${port}`]);
      resolver.setLocalAddress(address);
      return resolver;
    },
  };
}

/** Each takes lines to add to its configuration, in which files are named without a folder. */
export function startDnsmasq(settings, options) {
  const configure = (port, pathOf) => ({
    args: ['--keep-in-foreground', `--conf-file=${pathOf('config')}`, '--pid-file'],
    config: [
      `port=${port}`,
      'listen-address=127.0.0.1',
      'bind-interfaces',
      'no-resolv',
      'no-hosts',
      `log-facility=${pathOf('log')}`,
      ...settings.map((line) => line.replace(/(?<=^(?:addn-hosts|conf-file)=).+/, pathOf)),
    ],
  });
  return startServer('dnsmasq', configure, options);
}

/** The settings continue the `server:` clause. Its only forwarder is itself, which it never asks. */
export function startUnbound(settings, options) {
  const configure = (port, pathOf) => ({
    args: ['-d', '-c', pathOf('config')],
    config: [
      'forward-zone:',
      'name: "."',
      `forward-addr: 127.0.0.1@${port}`,
      'server:',
      `interface: 127.0.0.1@${port}`,
      'outgoing-interface: 127.0.0.1',
      'do-not-query-localhost: yes',
      'do-ip6: no',
      'username: ""',
      'chroot: ""',
      'pidfile: ""',
      `directory: "${pathOf('.')}"`,
      `logfile: "${pathOf('log')}"`,
      'use-syslog: no',
      ...settings,
    ],
  });
  return startServer('unbound', configure, options);
}

/** `inOptions` go into the `options` block. It answers from its own zones alone. */
export function startBind(settings, { inOptions = [], ...options } = {}) {
  const configure = (port, pathOf) => ({
    args: ['-f', '-4', '-n', '1', '-c', pathOf('config'), '-L', pathOf('default.log')],
    config: [
      'controls { };',
      'options {',
      `directory "${pathOf('.')}";`,
      `listen-on port ${port} { 127.0.0.1; };`,
      'listen-on-v6 { none; };',
      'query-source address 127.0.0.1;',
      'recursion no; notify no; dnssec-validation no;',
      'pid-file none; session-keyfile none;',
      ...inOptions,
      '};',
      ...settings,
    ],
  });
  return startServer('named', configure, options);
}

/** Squid allows the given names, which its hosts file puts on loopback, and refuses all else unresolved. */
export function startSquid(names, settings = () => ['access_log none'], options = {}) {
  const configure = (port, pathOf) => ({
    args: ['-N', '-n', `spoor${port}`, '-f', pathOf('config')],
    config: [
      `http_port 127.0.0.1:${port}`,
      `hosts_file ${pathOf('hosts')}`,
      `acl allowed dstdomain -n ${names.join(' ')}`,
      'http_access allow allowed',
      'http_access deny all',
      'visible_hostname localhost',
      'dns_nameservers 127.0.0.1',
      'pinger_enable off',
      'pid_filename none',
      'cache_log /dev/null',
      'shutdown_lifetime 0 seconds',
      // An unpacked Squid does not find the files and helpers that come with it.
      'mime_table /dev/null',
      `icon_directory ${pathOf('.')}`,
      `error_directory ${pathOf('.')}`,
      'unlinkd_program /bin/true',
      'logfile_daemon /bin/true',
      ...settings(pathOf),
    ],
  });
  const files = { hosts: `127.0.0.1 ${names.join(' ')}\n` };
  return startServer('squid', configure, { ...options, files });
}
