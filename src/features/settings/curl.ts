/** One word for a POSIX shell, whatever it holds. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** Without a key, the command reads it from `SPOOR_KEY`. */
export function curlLine(path: string, user: string, key?: string, options = ''): string {
  const escaped = user.replace(/["$`\\]/g, '\\$&');
  const credentials = key ? shellQuote(`${user}:${key}`) : `"${escaped}:$SPOOR_KEY"`;
  const words = ['curl --user', credentials, options, shellQuote(location.origin + path)];
  return words.filter(Boolean).join(' ');
}
