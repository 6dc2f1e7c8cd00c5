const REFANGS: [RegExp, string][] = [
  [/[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]/g, ''],
  [/ ?[[({] ?(?:\.|dot) ?[\])}] ?/gi, '.'],
  [/\[\.(?=\w)|(?<=\w)\.\](?=\w)|\\\./g, '.'],
  [/ ?[[({] ?(?:@|at) ?[\])}] ?/gi, '@'],
  [/\[(:\/\/|:|\/)\]/g, '$1'],
  [/\bh(?:xx|\*\*|\[tt\]|\[xx\])p(s?)(?=:)/gi, 'http$1'],
  [/\bh(?:xx|tt)p[[(]s[\])](?=:)/gi, 'https'],
  [/\bfxp(s?)(?=:)/gi, 'ftp$1'],
];

/** Undoes the ways in which reports make values unclickable, anywhere in a text. */
export function refang(text: string): string {
  return REFANGS.reduce((plain, [pattern, normal]) => plain.replace(pattern, normal), text);
}

/** Makes a name, address, URL or e-mail address safe to paste where it would become a link. */
export function defang(text: string): string {
  const [, scheme = '', host = '', rest = ''] = /^([a-z]+:\/\/)?([^/]*)(.*)$/is.exec(text) ?? [];
  const safeScheme = scheme.replace(/^http/i, 'hxxp').replace(/^ftp/i, 'fxp');
  return safeScheme + host.replaceAll('.', '[.]').replaceAll('@', '[@]') + rest;
}
