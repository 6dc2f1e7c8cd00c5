import type { ContextReason } from '#contract/terms/intel.ts';

// A label is a heading, a column's name or a note. It gives a role only where it says what the
// values are: "Victim networks" does, and "Server that collects victims' passwords" does not.

/** What some words say of a value. Null if nothing. */
export type Clue = ContextReason | 'accused' | null;

/** A case-insensitive pattern, in which a list separated by spaces stands for any of its words. */
export function phrase(parts: TemplateStringsArray, ...lists: string[]): RegExp {
  const groups = lists.map((list) => `(?:${list.trim().split(/\s+/).join('|')})`);
  return new RegExp(String.raw(parts, ...groups), 'i');
}

const THREATS = `malicious malware c2s? c&cs? cnc command.(?:and|&).control phishing attackers?
  fake rogue trojan\\w* backdoors? droppers? downloaders? loaders? payloads? implants? exploits?
  ransomware botnets? stealers? exfiltration typosquat\\w* look.?alikes? beacon\\w*`;
export const PLACES = `networks? services? (?:web)?sites? domains? hosts? hostnames? urls? pages? ips?
  address(?:es)? ranges? subnets? servers? systems? machines? devices? portals? providers? isps?
  organi[sz]ations? compan(?:y|ies) entit(?:y|ies) banks? institutions? brands? apps? applications?
  e-?mails? mailbox(?:es)? accounts? users? webmail exchanges? resolvers?`;
export const FILES = `files? documents? docs? pdfs? images? binar(?:y|ies) executables? exes? dlls? samples?
  installers? tools? software cop(?:y|ies) versions? hash(?:es)? traffic`;
const OPENERS = `an? the this these it is are was were note list of other known abused likely possible
  possibly probably signed otherwise also some following embedded dropped displayed`;
export const INNOCENT = 'legit legitimate benign harmless genuine non.?malicious known.good';

const NAMES_THREAT = phrase`(?<![\w-])${THREATS}(?!\w)`;
const LISTS_THREATS = /\b(?:indicators?|iocs?|b(?:lo|la)cklists?)\b/i;
/** Where the subject of a label ends, and what is said about it begins. */
const AFTER_SUBJECT = phrase`[,.;:(] | \(| ${`- by for of in on to from with that which as via used
  abused contacted loaded dropped targeted`} `;

/** Every phrase below holds one of these, and most notes of a large feed hold none. */
const MAY_EXCUSE = phrase`${`n[o']t never non legit benign harmless genuine known clean decoy list positive
  connect internet public external open ip geoloc victim target recipient impersonat affected`}`;
const CLEARS = phrase`\b(?:(?:not|n't) (?:\w+ly |itself |considered )?malicious|(?:do not|don't|never) block|not an? ${'ioc indicator'})\b`;
const IS_INNOCENT = [
  phrase`\(${`${INNOCENT} clean`}\)\W*$`,
  phrase`^(?:${OPENERS}:? )*${INNOCENT}\b(?![ -]${'looking seeming sounding'})`,
  phrase`^(?:${OPENERS}:? )*${'clean decoys? whitelisted allowlisted'}(?:$|[,.;:)]| \(| (?:\w+ )?${`${PLACES} ${FILES}`}\b)`,
  phrase`^${'false.positives? (?:white|allow).?list'}\W*$`,
  phrase`^(?:${'the this these'} )?(?:following )?(?:${`${PLACES} ${FILES}`} )?${'is are was were'} (?:an? |all )?${INNOCENT}\b`,
];
/** What was legitimate once. */
const IS_SUBVERTED = phrase`\b${`compromised hacked hijacked trojani[sz]ed backdoored weaponi[sz]ed
  infected.with injected modified patched repackaged bundled.with macros? exploit\\w* drops containing
  contains with.(?:an?.)?mal(?:icious|ware)`}\b`;
const IS_SERVICE = [
  phrase`\b${'connectivity internet.connection internet.access'} ${'check\\w* test\\w*'}`,
  phrase`\b${'check test verif'}\w* (?:\w+ ){0,3}${'connectivity internet.connection internet.access'}`,
  phrase`\b${'identif check get obtain determin discover look retriev learn find'}\w* (?:[\w']+ ){0,3}${'public external'} ip\b`,
  phrase`\b${'ip geolocation'}(?: address)?[ -]${'check\\w* look.?ups? geolocation discovery'}(?: ${PLACES}|\W*$)`,
  phrase`^${'public open'} (?:dns )?${'resolvers? dns'}\b`,
];
const IS_VICTIM = [
  phrase`^(?:${OPENERS} )*${'victims? victimology targets targeting recipients?'}(?:$|[,;:)]|\.$| \(| of )`,
  phrase`^(?:${OPENERS} )*${"victim(?:'?s'?)? targett?ed impersonated"} (?:[\w-]+ ){0,2}${PLACES}\b`,
  phrase`^${'target affected'} ${'domains? networks? ips? hosts? (?:web)?sites? organi[sz]ations? banks?'}\W*$`,
  phrase`^(?:[\w-]+ ){0,3}${PLACES} (?:that )?(?:${'is are was were being'} )?${'targett?ed impersonated'}(?:\W*$| ${'by in for with'} )`,
  phrase`\b${'targets targeted impersonates'} ${'the.following these'}\b`,
];
/** The attacker's own servers, named for what they do with victims or decoys. */
const SERVES_ATTACK = [
  phrase`\bvictims?[ -]${`tracking profiling fingerprinting filtering logging registration check.?in data
    management notification negotiation payment support chat`}\b`,
  phrase`\bdecoys?(?: \w+)? ${'hosting delivery download staging'}\b`,
];
const IS_NAME = phrase`^(?:[\w'-]+ ){0,3}${`file.?names? file.?paths? detections? detection.names?
  mutex(?:es)? package.names? process(?:es)? process.names? scheduled.tasks? task.names?
  service.names? registry(?:.keys?)? user.agents? attachments? attachment.names? torrents folders
  directories extensions`}(?: ${'and or'} \w+)?\W*$`;
const IS_VERSION = /^(?:[\w-]+ )?(?:versions?|builds?)(?: numbers?)?\W*$/i;
const IS_REFERENCE = phrase`^(?:${'external additional related original'} )?${`references? sources?
  further.reading read.more see.also more.information resources bibliography footnotes credits
  acknowledge?ments links about.us contact(?:.us)? authors? blog(?:.?posts?)? licen[sc]e`}\W*$`;

const MAX_NAME_WORDS = 3;
const LISTS_CONTEXT = phrase`\b(?:${'targets victims file.?names (?:white|allow).?list false.positives'}|${`${INNOCENT} clean targeted victim`} ${`${PLACES} ${FILES}`})$`;

/** Without markup, numbering and the punctuation in front. */
export function plainLabel(text: string): string {
  return text
    .slice(0, 400)
    .replace(/[*`"“”]/g, '')
    .replaceAll('’', "'")
    .replace(/[_\s]+/g, ' ')
    .replace(/^[^\p{L}\p{N}]+|^\d+(?:\.\d+)*\.? /u, '')
    .trim();
}

export function namesThreat(text: string): boolean {
  return NAMES_THREAT.test(text);
}

function subjectOf(note: string): string {
  return note.split(AFTER_SUBJECT, 1)[0] ?? '';
}

/** A list gives row after row the same note. */
let lastNote: { text: string; clue: Clue } = { text: '', clue: null };

/** What a note says of the value beside it. */
export function readNote(text: string): Clue {
  if (text !== lastNote.text) lastNote = { text, clue: judgeNote(text) };
  return lastNote.clue;
}

function judgeNote(text: string): Clue {
  const note = plainLabel(text);
  if (!MAY_EXCUSE.test(note)) return namesThreat(subjectOf(note)) ? 'accused' : null;
  if (CLEARS.test(note)) return 'legitimate';
  if (namesThreat(subjectOf(note))) {
    return /^non.?malicious/i.test(note) ? 'legitimate' : 'accused';
  }

  const says = (patterns: RegExp[]): boolean => patterns.some((pattern) => pattern.test(note));
  if (says(SERVES_ATTACK)) return 'accused';
  if (says(IS_INNOCENT)) return IS_SUBVERTED.test(note) ? 'accused' : 'legitimate';
  if (says(IS_SERVICE)) return 'service';
  return says(IS_VICTIM) ? 'victim' : null;
}

/** What a short name such as `targets.txt` or `heron_whitelist.csv` says of all that the file lists. */
export function readFileName(stem: string): ContextReason | null {
  const words = stem.split(/[\s._-]+/).filter((word) => /\p{L}/u.test(word));
  if (words.length > MAX_NAME_WORDS || namesThreat(words.join(' '))) return null;

  // "Legitimate services abused" is a report's title, and "Heron targets banks" is too.
  const ending = LISTS_CONTEXT.exec(words.join(' '))?.[0];
  const clue = ending ? readHeading(ending) : null;
  return clue === 'accused' ? null : clue;
}

/** What a heading or a column's name says of the values under it. */
export function readHeading(text: string): Clue {
  const heading = plainLabel(text);
  if (IS_REFERENCE.test(heading)) return 'reference';
  if (IS_VERSION.test(heading)) return 'version';
  if (IS_NAME.test(heading) && !/\b(?:domains?|urls?|hosts?|c2)\b/i.test(heading)) return 'name';

  // A lead-in such as "The malware checks its connectivity with:" names a threat as its subject.
  const clue = readNote(heading.replace(/^(?:the|this) \S+ (?=check|test|target|imperson)/i, ''));
  return clue ?? (LISTS_THREATS.test(heading) ? 'accused' : null);
}
