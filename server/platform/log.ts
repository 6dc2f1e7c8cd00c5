type Fields = Record<string, string | number | boolean | null | undefined>;

/** Keys hide in an address's user, path (webhooks) and query. Files are the frames of a stack. */
const ADDRESS = /\b(?!file:)([a-z][a-z\d+]{1,15}:\/\/)(?:[^\s/]*@)?([^\s/?#"']*)[^\s"']*/gi;
const QUERY = /\?[\w.%[\]-]+=[^\s"']*/g;
const CREDENTIALS = /\b(Basic|Bearer) [\w+/=.~-]{8,}/g;

/** Leaves of each address only its scheme and host, and drops query strings and credentials. */
export function redact(text: string): string {
  return text.replace(ADDRESS, '$1$2').replace(QUERY, '').replace(CREDENTIALS, '$1 …');
}

/** For a reply that may repeat a secret, as it was given or as it stood in an address or a form. */
export function withoutSecrets(secrets: readonly string[], said: string): string {
  const forms = secrets.flatMap((secret) => [
    secret,
    encodeURIComponent(secret),
    new URLSearchParams({ secret }).toString().slice('secret='.length),
  ]);
  return forms.reduce((text, form) => text.replaceAll(form, '…'), said);
}

/** One line of JSON on standard error, since standard output is for what a command answers. */
function write(level: 'info' | 'error', message: string, fields: Fields): void {
  const entry = { time: new Date().toISOString(), level, message, ...fields };
  console.error(
    JSON.stringify(entry, (_, value: unknown) =>
      typeof value === 'string' ? redact(value) : value,
    ),
  );
}

export function logInfo(message: string, fields: Fields = {}): void {
  write('info', message, fields);
}

/** Reports a fault that nobody is waiting on, or whose details the caller must not see. */
export function logError(message: string, error: unknown): void {
  write('error', message, { stack: error instanceof Error ? error.stack : String(error) });
}
