/** A browser reads `\` as `/` and drops tabs and line breaks, so any of them can make `//host`. */
const OWN_PATH = /^\/(?!\/)[^\\\0-\x1f]*$/;

/** Whether a link or a redirect to this text stays on this instance. */
export function isOwnPath(text: string): boolean {
  // A router resolves `/.//host` to `//host` before the browser sees it.
  return OWN_PATH.test(text) && !new URL(text, 'http://own.test').pathname.startsWith('//');
}
