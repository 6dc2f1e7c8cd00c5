const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]/g;

/** Each pattern with its plain form, which is never longer than what it replaces. */
const REFANGS: [RegExp, string][] = [
  [INVISIBLE, ''],
  [/ ?[[({] ?(?:\.|dot) ?[\])}] ?/gi, '.'],
  [/\[\.(?=\w)|(?<=\w)\.\](?=\w)|\\\./g, '.'],
  [/ ?[[({] ?(?:@|at) ?[\])}] ?/gi, '@'],
  [/\[(:\/\/|:|\/)\]/g, '$1'],
  [/\bh(?:xx|\*\*|\[tt\]|\[xx\])p(s?)(?=:)/gi, 'http$1'],
  [/\bh(?:xx|tt)p[[(]s[\])](?=:)/gi, 'https'],
  [/\bfxp(s?)(?=:)/gi, 'ftp$1'],
];

/** Every pattern above holds one of these, and most texts hold none. */
const MAY_BE_DEFANGED = /[^ -~]|[[\]({\\*]|xp/i;

/** Undoes the ways in which reports make values unclickable, anywhere in a text. */
export function refang(text: string): string {
  if (!MAY_BE_DEFANGED.test(text)) return text;
  return REFANGS.reduce((plain, [pattern, normal]) => plain.replace(pattern, normal), text);
}

export function isDefanged(text: string): boolean {
  return refang(text) !== text.replace(INVISIBLE, '');
}

/** For each position in `refang(text)`, its end included, the position in `text`. */
export function positionsBeforeRefang(text: string): number[] {
  let plain = text;
  let positions = Array.from({ length: text.length + 1 }, (_, index) => index);
  for (const [pattern, normal] of REFANGS) {
    const removed = new Set<number>();
    for (const { 0: written, 1: group = '', index } of plain.matchAll(pattern)) {
      const keptLength = normal.replace('$1', group).length;
      for (let at = keptLength; at < written.length; at++) removed.add(index + at);
    }
    if (removed.size > 0) positions = positions.filter((_, at) => !removed.has(at));
    plain = plain.replace(pattern, normal);
  }
  return positions;
}

function defangScheme(text: string): string {
  return text.replace(/\bhttp(?=s?:)/g, 'hxxp').replace(/\bftp(?=s?:)/g, 'fxp');
}

function defangHosts(text: string): string {
  return text.replaceAll('.', '[.]').replaceAll('@', '[@]');
}

/** Where a URL may start to carry another: its query, its fragment, or a link in its path. */
const CARRIED_PART = /(?:[?#]|\b[a-z]{1,10}:\/\/|:\/\/|\bhttps?:|\bwww\.).*/is;

/** A host ends at its path, query or fragment, or where a link is run together with a word. */
const URL_PARTS = /^([a-z]+:\/\/)?((?:(?!:\/\/|\b[a-z]{1,10}:\/\/)[^/?#])*)(.*)$/is;

/** Makes a name, address, URL or e-mail address safe to paste where it would become a link. */
export function defang(text: string): string {
  const [, scheme = '', host = '', rest = ''] = URL_PARTS.exec(text) ?? [];
  const safeRest = rest.replace(CARRIED_PART, (part) =>
    defangHosts(defangScheme(part)).replaceAll('://', '[://]'),
  );
  return defangScheme(scheme.toLowerCase()) + defangHosts(host) + safeRest;
}

/** For free text, in which any word with a dot inside might become a link. */
export function defangWords(text: string): string {
  return text.replace(/\S*[\p{L}\p{N}]\.[\p{L}\p{N}](?:\S*[^\s,.])?/gu, defang);
}
