/** A Zeek log in its tab-separated form. */
export function zeekLog(path: string, fields: string[], rows: (string | number)[][]): string {
  const header = [
    ['#separator \\x09'],
    ['#set_separator', ','],
    ['#path', path],
    ['#fields', ...fields],
  ];
  return [...header, ...rows].map((cells) => `${cells.join('\t')}\n`).join('');
}
