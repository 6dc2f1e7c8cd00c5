import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createSecureContext } from 'node:tls';
import { InvalidArgumentError, type Option } from 'commander';
import { type BackupConfig, DEFAULT_BACKUPS } from '#server/platform/config.ts';
import { errorMessage, invalid } from '#server/platform/errors.ts';
import type { TlsIdentity } from '#server/platform/http/app.ts';
import { setting } from './options.ts';

export interface OperationsOptions {
  tlsCert?: string;
  tlsKey?: string;
  backupEvery?: number;
  backupKeep: number;
  backupDir?: string;
  logRequests?: boolean;
}

function readCount(text: string): number {
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 9999.');
}

export function operationsOptions(): Option[] {
  return [
    setting('--tls-cert <file>', 'serve HTTPS with this PEM certificate and its chain'),
    setting('--tls-key <file>', 'the PEM key of that certificate'),
    setting('--backup-every <hours>', 'back up on this schedule').argParser(readCount),
    setting('--backup-keep <count>', 'how many of the server’s backups to keep')
      .default(DEFAULT_BACKUPS.keep)
      .argParser(readCount),
    setting('--backup-dir <dir>', 'where they go; by default, backups in the data folder'),
    setting('--log-requests', 'log each request'),
  ];
}

export function toBackupConfig(options: OperationsOptions): BackupConfig {
  return {
    folder: options.backupDir ? resolve(options.backupDir) : null,
    everyHours: options.backupEvery ?? null,
    keep: options.backupKeep,
  };
}

export function readTlsIdentity({ tlsCert, tlsKey }: OperationsOptions): TlsIdentity | undefined {
  if (!tlsCert && !tlsKey) return undefined;
  if (!tlsCert || !tlsKey) throw invalid('Give both --tls-cert and --tls-key, or neither.');
  try {
    const identity = { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) };
    createSecureContext(identity);
    return identity;
  } catch (error) {
    throw invalid(
      `--tls-cert and --tls-key must be a PEM certificate and its unencrypted key (${errorMessage(error)}).`,
    );
  }
}
