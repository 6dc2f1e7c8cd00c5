import { squash } from './makers.ts';

// Compares product names, which are lower-case words joined by underscores.

/** A name made of these alone says what a product does, and many makers use it. */
const COMMON_WORDS = `
  access admin agent analytics anti antivirus api app appliance application authentication backup
  center client cloud commerce configuration connect console content control controller core
  daemon data database desktop device director directory dns email embedded endpoint engine
  enterprise file firewall firmware for framework ftp ftpd gateway help desk http httpd https
  identity imap internet ip kernel license mail management manager media message messaging mobile
  monitor network office operations os platform policy portal print protection proxy remote router
  search secure security server service services sftp simple smtp software sql ssh sshd ssl
  storage streaming suite system telnet telnetd tftp tiny tools traffic transfer virtual virus vpn
  web webmail`;
const GENERIC = new RegExp(`^(?:${COMMON_WORDS.trim().split(/\s+/).join('|')})+$`);
/** Ordinary words, which unrelated makers also pick as names, hold none of these. */
const COINED = /ftp|http|ssh|smtp|sql|dns|vnc|vpn|ircd|ldap|mq|\d/;

/** Words that one catalogue adds to a name and another leaves out. */
const FILLER = /^ngx_|(?:_(?:software|suite|webserver|firmware))+$/g;
/**
 * What answers on a port is a server, so a record may say so where a scan does not. The reverse
 * does not hold: FileZilla Server is not FileZilla.
 */
export const SERVER_WORDS = [
  'server',
  'webserver',
  ...['ftp', 'file', 'mail', 'email', 'web'].map((kind) => `${kind}_server`),
];
const SERVER_ENDINGS = new Set(SERVER_WORDS.map(squash));
const SHORTEST_ACRONYM = 3;

export function isGeneric(name: string): boolean {
  return GENERIC.test(squash(name));
}

/** Whether two makers are unlikely to have chosen this name independently. */
export function isDistinctive(name: string): boolean {
  const stem = name.replace(FILLER, '').replace(/_server$/, '');
  return !isGeneric(stem) && (stem.includes('_') || COINED.test(stem));
}

/** Whether the last word of `short` stands for the last words of `long`, as MFT does. */
function abbreviates(short: string, long: string, ofOneMaker: boolean): boolean {
  const start = short.lastIndexOf('_') + 1;
  // Initials alone prove nothing: those of "Privoxy HTTP proxy" are PHP.
  if (start === 0 && !ofOneMaker) return false;
  if (short.length - start < SHORTEST_ACRONYM || !long.startsWith(short.slice(0, start))) {
    return false;
  }
  const initials = long.slice(start).replaceAll(/([^_])[^_]*_?/g, '$1');
  return initials === short.slice(start);
}

/** Whether a scan's name and a record's are spellings of one name. */
export function isSameName(seenName: string, recordedName: string, ofOneMaker = false): boolean {
  const [seen, recorded] = [seenName.replace(FILLER, ''), recordedName.replace(FILLER, '')];
  const [start, whole] = [squash(seen), squash(recorded)];
  if (
    whole.startsWith(start) &&
    (whole === start || SERVER_ENDINGS.has(whole.slice(start.length)))
  ) {
    return true;
  }
  return abbreviates(seen, recorded, ofOneMaker) || abbreviates(recorded, seen, ofOneMaker);
}

/** Keys for an index of names: two spellings of one name have a key in common. */
export function spellingKeys(name: string): string[] {
  const words = name.replace(FILLER, '').split('_');
  const abbreviated = words.slice(0, 1 - SHORTEST_ACRONYM).map((_, kept) => {
    return words.map((word, index) => (index < kept ? word : word.charAt(0))).join('');
  });
  return [words.join(''), ...abbreviated];
}
