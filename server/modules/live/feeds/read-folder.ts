import { join } from 'node:path';
import { UNCLEAR_LIST } from '#contract/terms/sources.ts';
import { MINUTE_MS } from '#contract/time.ts';
import { type Importer, UnreadableFile } from '#server/importers/importer.ts';
import { endedWith, type FolderSource, type SourceChange } from '#server/modules/live/catalogue.ts';
import type { Marks } from '#server/modules/live/marks.ts';
import type { Services } from '#server/platform/services.ts';
import { UNKNOWN_FORMAT } from '#server/store/ingest/detect.ts';
import type { ImportAccount } from '#server/store/ingest/import-file.ts';
import { NOTHING_TO_STORE } from '#server/store/ingest/parse.ts';
import { visibleSources } from '#server/store/sources/sources.ts';
import { explainFolderFailure, type FolderFile, listFiles } from './folder-files.ts';
import { describeImports, importInto } from './import-into.ts';

const NO_LOG = 'It is in no format of logs or scans.';
/** The cause may have been Spoor's own, such as a full disk. */
const RETRY_MS = 5 * MINUTE_MS;
/** Uploads wait in the same lane, so a large folder is read in turns. */
const TURN_MS = 5000;

/** What is remembered of a file. */
interface FileState {
  stamp: string;
  /** It has been imported before, so it is no longer passed over in silence. */
  wasRead?: boolean;
  problem?: string;
  retryAt?: number;
}

/** The mark of a file that was passed over is its stamp alone. */
function stateOf(mark = ''): FileState {
  return mark.startsWith('{') ? JSON.parse(mark) : { stamp: mark };
}

function needsReading(file: FolderFile, { stamp, retryAt = Infinity }: FileState): boolean {
  return file.stamp !== stamp || retryAt <= Date.now();
}

/** Whether reading the folder would find anything to do or to report. */
export async function hasFolderChanged(source: FolderSource, marks: Marks): Promise<boolean> {
  try {
    const files = await listFiles(source.address);
    const hasGone = [...marks.keys()].some((name) => !files.has(name));
    if (source.stored.error && (hasGone || marks.size + files.size === 0)) return true;
    return [...files].some(([name, file]) => needsReading(file, stateOf(marks.get(name))));
  } catch (error) {
    return source.stored.error !== explainFolderFailure(error);
  }
}

/** A source holds one kind of data, so a list among logs or scans is passed over. */
async function storedKind({ workspace }: Services, { tenantId, name }: FolderSource) {
  const { all } = await visibleSources(workspace, tenantId);
  const stored = all.find((each) => each.tenantId === tenantId && each.name === name);
  return stored?.kind;
}

function refuseLists({ name }: Importer): void {
  if (name === 'indicator-list') throw new UnreadableFile(NO_LOG);
}

const isUnknownFormat = (error: string | null): boolean =>
  error === UNKNOWN_FORMAT || error === UNCLEAR_LIST;

/** A sensor writes many logs that Spoor has no use for, and those are no failure. */
function isOfNoUse({ error, rejected }: ImportAccount, { wasRead }: FileState): boolean {
  if (error === NO_LOG) return !wasRead;
  return rejected === 0 && Boolean(error?.includes(NOTHING_TO_STORE));
}

function describeProblems(marks: Marks): string | null {
  const problems = [...marks].flatMap(([name, mark]) => {
    const { problem } = stateOf(mark);
    return problem ? `${name}: ${problem}` : [];
  });
  if (problems.length <= 1) return problems[0] ?? null;
  return `${problems.length} files cannot be read, such as ${problems[0]}`;
}

/**
 * Imports the files that are new or have changed. The ledger passes over their known lines.
 * The source stays `running` if files are left for another turn.
 */
export async function readFolder(
  services: Services,
  source: FolderSource,
  marks: Marks,
  turnMs = TURN_MS,
): Promise<SourceChange> {
  let files: Map<string, FolderFile>;
  try {
    files = await listFiles(source.address);
  } catch (error) {
    marks.clear();
    return endedWith(explainFolderFailure(error));
  }
  for (const name of marks.keys()) if (!files.has(name)) marks.delete(name);

  const changed = [...files].filter(([name, file]) => needsReading(file, stateOf(marks.get(name))));
  const failed = [...files].filter(([name]) => stateOf(marks.get(name)).problem);
  const accounts: ImportAccount[] = [];
  const passedOver: string[] = [];

  // If nothing has changed, someone asked for this run, and means the files that failed.
  const queue = changed.length > 0 ? changed : failed;
  const lists = new Set<string>();
  let spentMs = 0;
  let running: 0 | 1 = 0;
  for (const [name, file] of queue) {
    if (spentMs > turnMs && queue === changed) {
      running = 1;
      break;
    }
    const started = performance.now();
    const before = stateOf(marks.get(name));
    const state: FileState = { ...file, wasRead: before.wasRead };
    if (!file.problem) {
      const input = { name, path: join(source.address, name), follows: {} };
      const kind = await storedKind(services, source);
      const isListsTurn = kind ? kind === 'feed' : lists.has(name);
      const account = await importInto(services, source, input, {
        check: isListsTurn ? undefined : refuseLists,
      });
      // Lists go last, when the other files have shown what kind of folder it is.
      if (account.error === NO_LOG && !kind && !lists.has(name)) {
        lists.add(name);
        queue.push([name, file]);
        continue;
      }
      // An upload's advice on formats does not apply to a folder.
      if (isUnknownFormat(account.error)) account.error = NO_LOG;
      if (!account.error) {
        accounts.push(account);
        state.wasRead = true;
      } else if (isOfNoUse(account, before)) passedOver.push(`${name}: ${account.error}`);
      else Object.assign(state, { problem: account.error, retryAt: Date.now() + RETRY_MS });
    }
    marks.set(name, state.wasRead || state.problem ? JSON.stringify(state) : state.stamp);
    spentMs += performance.now() - started;
  }
  return { ...outcomeOf(source, marks, accounts, passedOver), running };
}

function outcomeOf(
  source: FolderSource,
  marks: Marks,
  accounts: ImportAccount[],
  passedOver: string[],
): SourceChange {
  const problems = describeProblems(marks);
  if (problems) return endedWith(problems);
  const [first] = passedOver;
  if (first && accounts.length === 0) {
    return source.stored.lastSuccessAt ? { error: null, errorAt: null } : endedWith(first);
  }
  const rest = first ? `; ${passedOver.length} passed over, such as ${first}` : '';
  return { ...endedWith(null), lastResult: describeImports(accounts) + rest };
}
