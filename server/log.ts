/** Reports a fault that nobody is waiting on, or whose details the caller must not see. */
export function logError(message: string, error: unknown): void {
  const stack = error instanceof Error ? error.stack : String(error);
  console.error(JSON.stringify({ time: new Date().toISOString(), level: 'error', message, stack }));
}
