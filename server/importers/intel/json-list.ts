const OPENING = /^\s*\[\s*"/;
const ITEM =
  /\s*[[,]\s*(?:"((?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-f]{4}){0,8192})"|([\w.+-]+))/giy;

export function isJsonList(text: string): boolean {
  return OPENING.test(text);
}

/** The items of a JSON array of texts, as far as it is sound. `JSON.parse` gives all or nothing. */
export function readJsonList(text: string): { items: string[]; isWhole: boolean } {
  const items: string[] = [];
  let end = 0;
  for (const [written, quoted, bare] of text.matchAll(ITEM)) {
    items.push(bare ?? (JSON.parse(`"${quoted}"`) as string));
    end += written.length;
  }
  return { items, isWhole: /^\s*(?:,\s*)?\]\s*$/.test(text.slice(end)) };
}
