import { isDeepStrictEqual } from 'node:util';
import type { ErrorCode, Failure } from '#contract/route.ts';

/** A failure that the caller can act on. Its message is shown as it is. */
export class AppError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Pick<Failure, 'fields' | 'current'> & { retryAfterSeconds?: number } = {},
  ) {
    super(message);
  }
}

export function invalid(message: string, field?: string): AppError {
  return new AppError('invalid_input', message, field ? { fields: { [field]: message } } : {});
}

export function conflict(message: string, field?: string): AppError {
  return new AppError('conflict', message, field ? { fields: { [field]: message } } : {});
}

/**
 * Refuses an edit that started from values which have been changed since. The refusal carries
 * the current values, so that the editor can merge them and try again.
 */
export function checkUnchanged<Fields extends Record<string, unknown>>(
  what: string,
  current: Fields,
  previous: Partial<Fields> = {},
): void {
  if (isDeepStrictEqual({ ...current, ...previous }, current)) return;
  throw new AppError('conflict', `${what} has been changed since you opened it.`, { current });
}

/** Also for what exists but is hidden from the caller. */
export function notFound(what: string): AppError {
  return new AppError('not_found', `${what} was not found.`);
}

export function forbidden(message: string): AppError {
  return new AppError('forbidden', message);
}

/** The `code` of a Node or SQLite error, or the empty string. */
export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

const STORAGE_FULL = /^(?:ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_(?:WRITE|SHMSIZE))$/;

/** The failures of storage that are no bug, as errors that say what to do. */
export function asAppError(error: unknown): AppError | null {
  if (error instanceof AppError) return error;
  if (STORAGE_FULL.test(errorCode(error))) {
    const message = 'The disk that holds the data folder is full. Free some space and try again.';
    return new AppError('storage_full', message);
  }
  if (errorCode(error).startsWith('SQLITE_BUSY')) {
    return new AppError('unavailable', 'The database is busy. Try again in a moment.');
  }
  return null;
}

export function errorMessage(error: unknown): string {
  return asAppError(error)?.message ?? (error instanceof Error ? error.message : String(error));
}
