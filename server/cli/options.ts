import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { modules } from '#server/modules/registry.ts';
import { allTenants } from '#server/platform/auth/tenants.ts';
import { type Config, makeConfig } from '#server/platform/config.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Services } from '#server/platform/services.ts';
import { openServices, prepareDataFolder } from '#server/store/data-folder.ts';
import { pointAtRemoteStore } from '#server/store/sightings/move.ts';

export const FIRST_TENANT = 'My organization';
/** How the audit log names whoever runs a command. */
export const COMMAND_LINE = 'command line';

/** An option that `SPOOR_<NAME>` can set too. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  const variable = `SPOOR_${option.name().toUpperCase().replaceAll('-', '_')}`;
  // Commander would take a switch's variable for "on" whatever its value.
  const isSwitchedOff =
    !option.required && /^(?:0|false|no|off|)$/i.test(process.env[variable] ?? 'on');
  return isSwitchedOff ? option : option.env(variable);
}

export const dataOption = (): Option => setting('--data <dir>', 'the data folder').default('data');
export const orgOption = (): Option =>
  setting('--org <name>', 'the organization; needed only if there are several');
export const sightingsUrlOption = (): Option =>
  setting(
    '--sightings-url <url>',
    'keep sightings in PostgreSQL or CockroachDB; the data folder remembers it',
  );
export const jsonOption = (): Option => setting('--json', 'print JSON');

/** Adds `--sightings-url`, which is saved in the data folder before the command runs. */
export function withSightingsUrl(command: Command): Command {
  return command.addOption(sightingsUrlOption()).hook('preAction', async () => {
    const { data, sightingsUrl } = command.opts<{ data: string; sightingsUrl?: string }>();
    if (!sightingsUrl) return;
    prepareDataFolder(resolve(data), modules);
    await pointAtRemoteStore(resolve(data), sightingsUrl);
  });
}

export function readPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

export function readList(text: string): string[] {
  return text.split(',').flatMap((item) => item.trim().toLowerCase() || []);
}

/** Opens the data folder for one command, whether or not a server has it open too. */
export async function withServices(
  data: string,
  work: (services: Services) => Promise<void>,
  settings: Partial<Config> = {},
): Promise<void> {
  const dataDir = resolve(data);
  prepareDataFolder(dataDir, modules);
  const services = openServices(makeConfig({ ...settings, dataDir }), modules);
  try {
    await work(services);
  } finally {
    await services.close();
  }
}

/** The tenant that `--org` names, or the only one. Null while there is none at all. */
export async function chooseTenant(db: WorkspaceDb, org?: string): Promise<number | null> {
  const tenants = await allTenants(db);
  if (tenants.length === 0) return null;
  const chosen = org
    ? tenants.filter(({ name }) => name.toLowerCase() === org.toLowerCase())
    : tenants;
  if (chosen[0] && chosen.length === 1) return chosen[0].id;
  const problem = org ? `There is no organization "${org}".` : 'There are several organizations.';
  throw invalid(
    `${problem} Give --org with one of: ${tenants.map(({ name }) => name).join(', ')}.`,
  );
}
