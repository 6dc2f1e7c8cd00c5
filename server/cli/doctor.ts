import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { checkDisk, checkIntegrity } from '#server/modules/operations/doctor/data.ts';
import type { Diagnosis } from '#server/modules/operations/doctor/diagnosis.ts';
import { examine } from '#server/modules/operations/doctor/doctor.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Services } from '#server/platform/services.ts';
import { chooseTenant, dataOption, jsonOption, setting, withServices } from './options.ts';
import { type OutboundOptions, outboundOptions, toOutboundConfig } from './outbound-options.ts';
import { printTable } from './terminal.ts';

interface Options extends OutboundOptions {
  data: string;
  org?: string;
  offline?: boolean;
  json?: boolean;
}

async function examineTenants(services: Services, org?: string): Promise<Diagnosis[]> {
  const chosen = org ? await chooseTenant(services.workspace, org) : null;
  const tenants = await allTenants(services.workspace);
  return examine(
    services,
    tenants.filter(({ id }) => id === (chosen ?? id)),
  );
}

async function doctor(options: Options): Promise<void> {
  const dataDir = resolve(options.data);
  if (!existsSync(join(dataDir, 'workspace.db'))) {
    throw invalid(`${dataDir} is not a data folder of Spoor. Name one with --data.`);
  }

  const integrity = checkIntegrity(dataDir);
  const checks = [await checkDisk(dataDir), ...integrity];
  if (integrity.every(({ result }) => result === 'ok')) {
    const settings = { offline: options.offline ?? false, outbound: toOutboundConfig(options) };
    await withServices(
      dataDir,
      async (services) => void checks.push(...(await examineTenants(services, options.org))),
      settings,
    );
  } else {
    checks.push({ check: 'the rest', result: 'skipped', detail: 'Damaged data is not opened.' });
  }

  const rows = checks.map(({ check, result, detail }) => [check, result, detail]);
  if (options.json) console.log(JSON.stringify(checks));
  else printTable([['Check', 'Result', 'Detail'], ...rows]);
  if (checks.some(({ result }) => result === 'failed')) process.exitCode = 1;
}

export const doctorCommand = new Command('doctor')
  .description(
    'check the data, the disk, the clock, the proxy, the mail server, and each provider and feed',
  )
  .addOption(dataOption())
  .addOption(setting('--org <name>', 'check only this organization’s providers and feeds'))
  .addOption(setting('--offline', 'forbid all outbound contact'))
  .addOption(jsonOption())
  .action(doctor);
for (const option of outboundOptions()) doctorCommand.addOption(option);
