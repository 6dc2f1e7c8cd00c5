import { Command } from 'commander';
import { z } from 'zod';
import { undoneDays } from '#contract/routes/data/data.ts';
import { readImports } from '#server/modules/data/imports.ts';
import { finishUndoing, requestUndo, requestUndoOfDays } from '#server/modules/data/undo.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { invalid, notFound } from '#server/platform/errors.ts';
import { parseInput } from '#server/platform/http/read-input.ts';
import type { Services } from '#server/platform/services.ts';
import { allSources } from '#server/store/sources/sources.ts';
import {
  chooseTenant,
  COMMAND_LINE,
  dataOption,
  jsonOption,
  orgOption,
  withServices,
} from './options.ts';
import { printable } from './terminal.ts';

interface Options {
  data: string;
  batch?: boolean;
  source?: string;
  start?: string;
  end?: string;
  org?: string;
  json?: boolean;
}

const importId = z.coerce.number('An import’s id is a number').int();

async function mark(
  { workspace }: Services,
  actor: Actor,
  id: string | undefined,
  options: Options,
) {
  const { source: name, batch, start, end } = options;
  if (id && !name && !start && !end) {
    return requestUndo(workspace, actor, { id: parseInput(importId, id), batch });
  }
  if (id || !name || !start) throw invalid('Give an import’s id, or else --source and --start.');

  const source = (await allSources(workspace)).find(
    (each) =>
      each.tenantId === actor.tenantId &&
      !each.removing &&
      each.name.toLowerCase() === name.toLowerCase(),
  );
  if (!source) throw notFound(`The source ${name}`);
  return [
    await requestUndoOfDays(workspace, actor, source, parseInput(undoneDays, { start, end })),
  ];
}

async function undo(services: Services, id: string | undefined, options: Options): Promise<void> {
  const tenantId = await chooseTenant(services.workspace, options.org);
  if (!tenantId) throw notFound('The organization');
  const ids = await mark(services, { tenantId, username: COMMAND_LINE }, id, options);
  await finishUndoing(services);

  if (ids.length === 0 && !options.json) console.log(`Import ${id} was undone already.`);
  for (const record of await readImports(services.workspace, ids)) {
    const warnings = record.format ? [] : record.warnings;
    const lines = [`${record.file}: undone`, ...warnings.map((warning) => `  ${warning}`)];
    console.log(options.json ? JSON.stringify(record) : lines.map(printable).join('\n'));
  }
}

export const undoCommand = new Command('undo')
  .description('take an import back, or some days of a sensor’s source')
  .argument('[id]', 'as `spoor import` printed it, and the Data page lists it')
  .option('--batch', 'also the files that were imported together with it')
  .option('--source <name>', 'the sensor’s source whose days to take back')
  .option('--start <day>', 'the first day, as 2024-03-01, in UTC')
  .option('--end <day>', 'the last day; by default, the first')
  .addOption(orgOption())
  .addOption(jsonOption())
  .addOption(dataOption())
  .action((id: string | undefined, options: Options) =>
    withServices(options.data, (services) => undo(services, id, options)),
  );
