import { splitName } from '#contract/values/domains.ts';
import { type Clue, phrase } from './labels.ts';
import type { Mention } from './passage.ts';

// File names, detection names and version numbers have the shape of domains and addresses.

/** Real suffixes that also end the names of files. */
const FILE_ENDING = /\.(?:zip|mov|sh|py|pl|so|md|rs|ps|app|one|cab|pub|run)$/i;
const PACKAGE = /^(?:com|org|net)\.\w+\.[\w.]+$/;
const APP_BUNDLE = /^[^/:]+\.app\/Contents\//;
const DETECTION =
  /^(?:[A-Z]\w+(?=\.(?:Win32|Win64|MSIL|Linux|OSX|AndroidOS|JS|VBS)\.)|Trojan\w*|Backdoor|Exploit|Worm|Virus|Ransom|HackTool|Adware|HEUR|Win32|W32|Win64|MSIL|OSX|Generi[ck])(?:-\w+)?\.[A-Z]/;
const NAMED_AS_FILE = phrase`\b(?:${'file.?names? attachments? archives? scripts? packages?'}|file ${'named called'}|${'detected saved'} as|detections?)\W{1,5}$`;
const NAMED_AS_VERSION = phrase`\b${'versions? builds? releases? firmware'}\W{1,4}$`;
/** Few addresses start with three small numbers, and most versions do. */
const LIKE_VERSION = /^(?:1?\d\.){3}\d+$/;
const AFTER_PRODUCT = phrase`(?<![\w&])(?!${'ips? ipv4 c2 c&c cnc dns address\\w* servers? hosts? to from at on via and or is was'} )[a-z]+ $`;
/** Endings outside the public DNS that malware uses. */
const OTHER_ROOT = /\.(?:bit|bazar|coin|emc|i2p|eth|crypto|null|oss|pirate|libre|geek|dyn)$/;
const ABOUT_HOSTS = /domain|host|server|network|url|c2|c&c|dns|infrastructure|indicator|ioc/i;

/** `label` is the value's column or heading. */
export function readAsName(mention: Mention, label: string, isBesideHash: boolean): Clue {
  const { value, written, before, defanged } = mention;
  if (defanged) return null;
  if (/magnet\W{1,3}\?\S/.test(before)) return value.type === 'hash' ? null : 'name';
  if (value.type === 'url') return APP_BUNDLE.test(written) ? 'name' : null;
  if (value.type === 'ip') {
    const followsProduct = LIKE_VERSION.test(written) && AFTER_PRODUCT.test(before);
    return followsProduct || NAMED_AS_VERSION.test(before) ? 'version' : null;
  }
  if (value.type !== 'domain') return null;

  if (DETECTION.test(written) || NAMED_AS_FILE.test(before)) return 'name';
  if (ABOUT_HOSTS.test(label) && !isBesideHash) return null;
  if (isBesideHash && !/domain|host|c2|c&c/i.test(label)) {
    if (FILE_ENDING.test(written) || PACKAGE.test(written)) return 'name';
  }
  if (label === '' || OTHER_ROOT.test(value.text)) return null;
  return splitName(value.text).knownSuffix ? null : 'name';
}
