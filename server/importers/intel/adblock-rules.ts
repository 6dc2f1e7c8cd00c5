/** `@@` starts an exception, and `##` or its like hides a part of a page. */
const RULE = /^(?:\|\|(?!.*\|\|)|@@|[\w.,~*-]+#[@?$%]?#)\S/;
const BLOCKING_RULE = /^\|\|([^\s^$|*]+)\^?\|?(?:\$(\S+))?(?:\s+[!#].*)?$/;
/** Any other option narrows a rule to some pages or some requests. */
const BROAD_OPTIONS = new Set([
  'all',
  'important',
  'doc',
  'document',
  'third-party',
  '3p',
  'popup',
]);

export function isAdblockRule(line: string): boolean {
  return RULE.test(line);
}

/** The name or address that a rule such as `||example.com^` blocks outright, if it blocks any. */
export function blockedByRule(rule: string): string | null {
  const [, target = null, options] = BLOCKING_RULE.exec(rule) ?? [];
  const isBroad = options?.split(',').every((option) => BROAD_OPTIONS.has(option)) ?? true;
  return isBroad ? target : null;
}
