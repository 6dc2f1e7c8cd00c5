import punycode from 'punycode.js';

const MAX_NAME_LENGTH = 253;
// Underscores are illegal in host names yet common in DNS (_dmarc, SRV, CDN labels).
// A last label of digits alone would make a mistyped address a name.
const NORMAL_NAME = /^(?:\*\.)?(?:[a-z0-9_-]{1,63}\.)*(?!\d+$)[a-z0-9_-]{1,63}$/;
const NOT_ASCII = /[\u0080-\uffff]/;
const URL_SYNTAX = /[\s/\\:@?#%]/;

function toAscii(name: string): string | null {
  if (URL_SYNTAX.test(name)) return null;
  const wildcard = name.startsWith('*.') ? '*.' : '';
  try {
    // The URL parser applies UTS 46, the same way in browsers and in Node.
    return wildcard + new URL(`http://${name.slice(wildcard.length)}`).hostname;
  } catch {
    return null;
  }
}

function isNormal(name: string): boolean {
  return name.length <= MAX_NAME_LENGTH && NORMAL_NAME.test(name);
}

/** A DNS name in lower-case ASCII with no trailing dot, or null. One label is enough. */
export function readName(text: string): string | null {
  if (isNormal(text)) return text;
  const ascii = NOT_ASCII.test(text) ? toAscii(text) : text.toLowerCase();
  if (!ascii) return null;
  const name = ascii.endsWith('.') ? ascii.slice(0, -1) : ascii;
  return isNormal(name) ? name : null;
}

/** The Unicode form of an international name, or null when it has none. */
export function unicodeName(name: string): string | null {
  if (!name.includes('xn--')) return null;
  try {
    const unicode = punycode.toUnicode(name);
    // A label that is not the true encoding of its Unicode form could pass for another name.
    return unicode !== name && readName(unicode) === name ? unicode : null;
  } catch {
    return null;
  }
}
