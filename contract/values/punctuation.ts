// Tells a value from the punctuation of the sentence or markup around it.

const LEADING_MARKS = /^(?:[[.!?#+~-]|\*(?!\.))+/;
const TRAILING_MARKS = ".,;:!?*'[(";
const TRAILING_MARKS_OF_WORD = `${TRAILING_MARKS}]_+~-`;
const CLOSING_EMPHASIS = /^_+[^\s_](?:(?!\s_).)*?[^\s_]_{1,3}(?![\w-]|\.[\w-])/;
/** AsciiDoc writes a link's text right after it: `https://a.example/[Our report]`. */
const LINK_TEXT = /\[(?:[A-Z][A-Z\d/]{0,20}[a-z][^[]*|[^[\]]*)$/;
const OPENER_OF: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

function trimEnd(text: string, marks: string): string {
  let end = text.length;
  while (end > 0 && marks.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/**
 * A word without bullets, emphasis and stops. An `_` in front may be the name's own, as in `_dmarc`,
 * so it counts as emphasis only if the word or the text `after` it closes that emphasis.
 */
export function trimWord(word: string, after: string): string {
  const unmarked = word.replace(LEADING_MARKS, '');
  const isEmphasised = unmarked.startsWith('_') && CLOSING_EMPHASIS.test(unmarked + after);
  return trimEnd(isEmphasised ? unmarked.replace(/^_+/, '') : unmarked, TRAILING_MARKS_OF_WORD);
}

/** A closing bracket belongs to a link only if the link opened it, as in `/wiki/Heron_(bird)`. */
function untilForeignBracket(link: string): string {
  const open: string[] = [];
  for (const { 0: bracket, index } of link.matchAll(/[()[\]{}]/g)) {
    if (!OPENER_OF[bracket]) open.push(bracket);
    else if (open.pop() !== OPENER_OF[bracket]) return link.slice(0, index);
  }
  return link;
}

/** A link without what follows it in the sentence. `before` is the character in front of it. */
export function trimLink(link: string, before: string): string {
  // An apostrophe may be part of a path, but not of a host, and not where it closes a quotation.
  const closingQuote = before === "'" ? /^(.*?)'(?![\p{L}\p{N}]).*/u : /^((?:\w+:\/\/)?[^/']*)'.*/;
  const unquoted = link.includes("'") ? link.replace(closingQuote, '$1') : link;
  const emphasis = ['_', '~', '+'].includes(before) ? before : '';
  return trimEnd(untilForeignBracket(unquoted).replace(LINK_TEXT, ''), TRAILING_MARKS + emphasis);
}
