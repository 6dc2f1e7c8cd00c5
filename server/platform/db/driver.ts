import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Statement } from 'better-sqlite3';
import { SqliteDriver, type SqliteStatement } from 'kysely';
import { errorCode } from '#server/platform/errors.ts';

export const BUSY_TIMEOUT_MS = 30_000;

const CACHED_STATEMENTS = 300;
const RETRY_MS = 1;
/** After a transaction longer than this, the lock is left free for as long, if it was not already. */
const TURN_MS = 3;

const statementsOf = new WeakMap<Database, Map<string, Statement>>();

/** A statement, which is compiled once for each connection. */
export function prepared<Result>(connection: Database, text: string): Statement<unknown[], Result> {
  const statements = statementsOf.get(connection) ?? new Map<string, Statement>();
  let statement = statements.get(text);
  if (!statement || statement.busy) {
    if (statements.size >= CACHED_STATEMENTS) statements.clear();
    statement = connection.prepare(text);
    statementsOf.set(connection, statements.set(text, statement));
  }
  return statement as Statement<unknown[], Result>;
}

const columnsOf = new WeakMap<Statement, string[]>();

/** Rows are read as lists and given their names here, which is much faster than in the driver. */
function readRows(statement: Statement, parameters: readonly unknown[]): object[] {
  const names = columnsOf.get(statement) ?? statement.columns().map(({ name }) => name);
  columnsOf.set(statement, names);
  return (statement.raw().all(parameters) as unknown[][]).map((values) => {
    const row: Record<string, unknown> = {};
    names.forEach((name, column) => (row[name] = values[column]));
    return row;
  });
}

function forKysely(statement: Statement): SqliteStatement {
  return {
    reader: statement.reader,
    all: (parameters) => readRows(statement, parameters),
    run: (parameters) => statement.run(parameters),
    iterate: (parameters) => statement.raw(false).iterate(parameters),
  };
}

/**
 * Lets writers take turns. SQLite's own wait for the lock blocks the thread and backs off to
 * 100 ms, so an edit would miss every gap between the transactions of a job.
 */
export class TurnTakingDriver extends SqliteDriver {
  private beganAt = 0;
  private restsUntil = 0;

  constructor(
    private readonly connection: Database,
    private readonly patienceMs = BUSY_TIMEOUT_MS,
  ) {
    super({
      database: {
        close: () => connection.close(),
        prepare: (text) => forKysely(prepared(connection, text)),
      },
    });
  }

  override async beginTransaction(): Promise<void> {
    if (performance.now() < this.restsUntil) await sleep(TURN_MS);
    const deadline = performance.now() + this.patienceMs;
    while (!this.tryToBegin(deadline)) await sleep(RETRY_MS);
    this.beganAt = performance.now();
  }

  override async commitTransaction(): Promise<void> {
    this.connection.exec('commit');
    const now = performance.now();
    this.restsUntil = now - this.beganAt > TURN_MS ? now + TURN_MS : 0;
  }

  /** After a full disk SQLite has rolled back by itself, and saying so would hide the cause. */
  override async rollbackTransaction(): Promise<void> {
    if (this.connection.inTransaction) this.connection.exec('rollback');
  }

  /** Immediate, since a deferred transaction fails at its first write if another wrote meanwhile. */
  private tryToBegin(deadline: number): boolean {
    try {
      this.connection.exec('pragma busy_timeout = 0; begin immediate');
      return true;
    } catch (error) {
      if (!errorCode(error).startsWith('SQLITE_BUSY') || performance.now() > deadline) throw error;
      return false;
    } finally {
      this.connection.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}`);
    }
  }
}
