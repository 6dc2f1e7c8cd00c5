import { randomUUID } from 'node:crypto';
import { Command } from 'commander';
import { type PreviewRecord, sourceName } from '#contract/routes/data/data.ts';
import { type LogSettings, logSettings } from '#contract/routes/data/log-reading.ts';
import { DATE_ORDERS, MAPPED_FORMAT } from '#contract/terms/log-reading.ts';
import { type Vantage, VANTAGES } from '#contract/terms/sources.ts';
import { importers } from '#server/importers/registry.ts';
import { catchUpAfterBatch, runImport } from '#server/modules/data/imports.ts';
import { previewColumns } from '#server/modules/data/mappings.ts';
import { previewImport } from '#server/modules/data/preview.ts';
import { declaredTargets } from '#server/modules/data/scan-targets.ts';
import { ensureTenant } from '#server/platform/auth/users.ts';
import { invalid } from '#server/platform/errors.ts';
import { parseInput } from '#server/platform/http/read-input.ts';
import type { Services } from '#server/platform/services.ts';
import { releaseUnusedMemory } from '#server/platform/unused-memory.ts';
import { openFile } from '#server/store/ingest/content.ts';
import type { ImportAccount } from '#server/store/ingest/import-file.ts';
import { describeMapping, describePreview } from './import-preview.ts';
import { argumentOf, inputFiles } from './input-files.ts';
import {
  chooseTenant,
  COMMAND_LINE,
  dataOption,
  FIRST_TENANT,
  jsonOption,
  orgOption,
  setting,
  withServices,
} from './options.ts';
import { formatCount, printable } from './terminal.ts';

interface Options extends LogSettings {
  data: string;
  source?: string;
  format?: string;
  editionOf?: string;
  vantage?: Vantage;
  contacts: boolean;
  restore?: boolean;
  complete?: boolean;
  targets?: string;
  dryRun?: boolean;
  org?: string;
  json?: boolean;
}

/** A dry run in an empty data folder creates no organization. */
const NO_TENANT = 0;
const REJECTIONS_SHOWN = 10;
const CLEAR_LINE = '\r\u001b[K';

function showProgress(file: string, { progress, read }: ImportAccount): void {
  if (!process.stderr.isTTY) return;
  const percent = Math.floor((progress ?? 0) * 100);
  process.stderr.write(`${CLEAR_LINE}${printable(file)}: ${percent}%, ${formatCount(read)} read`);
}

type Outcome = ImportAccount & Pick<PreviewRecord, 'id' | 'preview' | 'intelligence'>;

function report(file: string, account: Outcome, details: string[]): void {
  const { id, format, source, error, state, rejections, warnings } = account;
  const counts = (['read', 'added', 'merged', 'backfilled', 'rejected'] as const)
    .filter((name) => name !== 'backfilled' || account[name] > 0)
    .map((name) => `${formatCount(account[name])} ${name}`);
  const route = format ? `${format} into ${source}; ` : '';
  const ending = account.preview ? 'dry run: nothing was stored' : `import ${id}`;
  const preview = account.intelligence ? describePreview(account.intelligence) : [];
  const lines = [
    ...(error ? [] : [`${file}: ${route}${counts.join(', ')} (${ending})`]),
    ...(state === 'cancelled' ? ['  Cancelled before its end.'] : []),
    ...rejections
      .slice(0, REJECTIONS_SHOWN)
      .map(({ position, reason }) => `  ${position}: ${reason}`),
    ...[...warnings, ...preview, ...details].map((line) => `  ${line}`),
  ];
  if (error) console.error(printable(`${file}: failed. ${error}`));
  for (const line of lines) console.log(printable(line));
}

async function importPaths(services: Services, paths: string[], options: Options): Promise<void> {
  // It runs until the command ends, and keeps a large import under 512 MB.
  await releaseUnusedMemory();
  const { workspace } = services;
  const tenantId =
    (await chooseTenant(workspace, options.org)) ??
    (options.dryRun ? NO_TENANT : await ensureTenant(workspace, options.org ?? FIRST_TENANT));
  const actor = { tenantId, username: COMMAND_LINE };
  const batch = randomUUID();
  let files = 0;

  for (const path of paths) {
    for await (const input of inputFiles(path, argumentOf(path, paths))) {
      if (options.editionOf && (paths.length > 1 || input.name !== path)) {
        throw invalid('An edition is one file.');
      }
      const onProgress = (account: ImportAccount): void => showProgress(input.name, account);
      const account = await (options.dryRun ? previewImport : runImport)(services, {
        actor,
        input,
        options: { ...options, batch },
        onProgress,
        deferCatchUp: true,
      });
      if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
      const { source, timeZone, dateOrder, columns } = options;
      const settings = { source, timeZone, dateOrder, columns };
      const mapping =
        options.dryRun && account.format === MAPPED_FORMAT && !account.error
          ? await previewColumns(workspace, tenantId, await openFile(input), settings)
          : undefined;
      if (options.json) console.log(JSON.stringify({ file: input.name, ...account, mapping }));
      else report(input.name, account, mapping ? describeMapping(mapping) : []);
      if (account.state !== 'done') process.exitCode = 1;
      files++;
    }
  }
  if (files === 0) throw invalid(`There are no files in ${paths.join(', ')}.`);
  if (options.dryRun) return;
  for (const warning of await catchUpAfterBatch(services, batch)) {
    console.error(warning);
    process.exitCode = 1;
  }
}

const formats = importers.map(({ name }) => name);

export const importCommand = new Command('import')
  .description('import files, folders, or - for standard input')
  .argument('<path...>')
  .addOption(
    setting('--source <name>', 'the source to import into; by default, named after the tool'),
  )
  .addOption(
    setting('--format <name>', 'the format; by default, told from the content').choices(formats),
  )
  .option('--edition-of <guid>', 'the article of the list that this file is a new edition of')
  .addOption(setting('--vantage <where>', 'where the source observes from').choices(VANTAGES))
  .addOption(
    setting('--no-contacts', 'keep no events, and no record of which machine contacted what'),
  )
  .addOption(
    setting('--time-zone <zone>', 'the zone of times that name none, such as Europe/Berlin'),
  )
  .addOption(setting('--date-order <order>', 'how to read 03/04/2025').choices(DATE_ORDERS))
  .option('--columns <mapping>', 'for any CSV or JSON log, as time=ts,machine=src,address=dst')
  .option('--dry-run', 'store nothing, and say what each file would do')
  .option('--complete', 'declare a scan complete for its hosts, so that it closes what it lacks')
  .option('--targets <list>', 'with --complete: scanned hosts or blocks that are not in the file')
  .option('--restore', 'bring back the lines of a log that were undone')
  .addOption(orgOption())
  .addOption(jsonOption())
  .addOption(dataOption())
  .action((paths: string[], options: Options) => {
    const source = parseInput(sourceName.optional(), options.source);
    const { timeZone, dateOrder, columns } = options;
    const settings = parseInput(logSettings, { timeZone, dateOrder, columns });
    // Checked before any import is listed.
    declaredTargets(options);
    return withServices(options.data, (services) =>
      importPaths(services, paths, { ...options, ...settings, source }),
    );
  });
