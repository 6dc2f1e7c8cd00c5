import type { ContextReason } from '#contract/terms/intel.ts';
import type { Value } from '#contract/values/values.ts';
import { type Clue, FILES, INNOCENT, phrase, PLACES, readHeading, readNote } from './labels.ts';
import type { Mention } from './passage.ts';

const INTRODUCES_INNOCENT = phrase`\b${`${INNOCENT} decoy`} (?:(?:(?!${'to from and but that with at on the an? \\w+(?:s|ed)'} )[\w-]+ ){0,2}${`${PLACES} ${FILES}`}[:,]? )?$`;
const INTRODUCES_VICTIM = [
  phrase`\b${'impersonat\\w+ mimic\\w* imitat\\w+ spoofs spoofing typosquats typosquatting.of masquerad\\w+.as pos(?:es|ing).as targets targeting'} (?:the )?(?:${'real official'} )?(?:${PLACES} )?$`,
  phrase`\b${"victim(?:'s|s')? targeted"} (?:[\w-]+ )?${PLACES} (?:${'is was at'} )?$`,
  phrase`\b${'users customers employees clients'} of $`,
];
const INTRODUCES_SERVICE = phrase`\b${'connectivity internet.connection (?:public|external).ip(?:.address)?'} (?:check )?${'with via using against through by.\\w+ing'} $`;
const DESCRIBES = /^\W*(?:\(|(?:which |that )?(?:is|are|was|were) )/;
const LINKING_WORDS = /^\W*(?:which |that )?(?:is|are|was|were) (?:used )?/;

/** What the words right beside a value say of it. */
export function readNeighbours({ before, after, hasNext }: Mention): Clue {
  if (before === '' && after === '') return null;

  const lead = before.slice(-120).replace(/[`*"“(+]/g, '');
  if (INTRODUCES_INNOCENT.test(lead)) {
    return /compromised|hacked|fake/i.test(lead.slice(-60)) ? null : 'legitimate';
  }
  if (INTRODUCES_VICTIM.some((pattern) => pattern.test(lead))) return 'victim';
  if (INTRODUCES_SERVICE.test(lead)) return 'service';

  // Between two values, only a description in brackets or after "is" belongs to the first.
  const [remark = ''] = hasNext && !DESCRIBES.test(after) ? [] : after.split(/\. (?=\p{Lu})/u, 1);
  const label = /([^.,;:]{2,60}):\s*$/.exec(lead)?.[1];
  const ofLabel = label ? readHeading(label) : null;
  const ofRemark = remark.length > 3 ? readNote(remark.replace(LINKING_WORDS, '')) : null;
  return ofLabel === 'accused' ? (ofRemark ?? ofLabel) : (ofLabel ?? ofRemark);
}

/**
 * Whether a reason can hold for this value. A hash is no victim, nobody defangs a file's name,
 * and a page on a legitimate service is still the attacker's.
 */
export function canHold(
  reason: ContextReason,
  { value, defanged }: { value: Value; defanged: boolean },
  words: string,
): boolean {
  if (reason === 'legitimate') {
    const isPage = value.type === 'url' && new URL(value.text).pathname !== '/';
    return !isPage || !/abused|host|payload|c2|c&c|command|download|stag|dead.?drop/i.test(words);
  }
  if (value.type === 'hash') return false;
  if (reason === 'name') return !defanged && (value.type === 'domain' || value.type === 'ip');
  if (reason === 'version') return !defanged && value.type === 'ip';
  if (reason !== 'reference') return true;
  if (value.type === 'ip' || value.type === 'cidr') return false;
  return !defanged || /\breferences?\b/i.test(words);
}
