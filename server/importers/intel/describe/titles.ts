/** Words that any report's files and folders may be named with, and so tell nothing about one. */
const GENERIC_WORDS = new Set(
  `ioc iocs indicator indicators of compromise and all other others misc extra extras appendix annex
  readme index sample samples hash hashes md5 sha1 sha256 sha512 sha file files filenames network
  host hosts based domain domains ip ips ipv4 ipv6 address addresses url urls email emails c2 c2s
  cnc server servers malware malicious list lists blocklist blocklists blacklist report reports
  threat threats intel intelligence research blog feed feeds export exports data txt csv json pdf
  stix stix2 misp event events attachments archive master main upload uploads download downloads
  desktop documents inbox tmp temp untitled document table contents summary overview introduction
  january february march april may june july august september october november december`.split(
    /\s+/,
  ),
);
const IOC_LABEL = String.raw`(?:indicators? of compromise(?: \(iocs?\))?|iocs?|indicators)`;
const LABEL_BEFORE = new RegExp(
  String.raw`^${IOC_LABEL}(?:\s*[-–—:|]+\s*|\s+(?:for|from|of(?! comp))\s+)`,
  'i',
);
const LABEL_AFTER = new RegExp(String.raw`[\s\-–—:|]+${IOC_LABEL}$`, 'i');
const MAX_TITLE_LENGTH = 200;

/** The words that set a name apart from other reports' names, in lower case. */
export function tellingWords(name: string): string[] {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !GENERIC_WORDS.has(word) && !/^v\d+$/.test(word));
}

export function isTelling(name: string): boolean {
  return tellingWords(name).some((word) => /\p{L}/u.test(word));
}

/** A heading without "Indicators of Compromise" and markup. Null if nothing telling is left. */
export function titleFrom(heading: string): string | null {
  const title = heading
    .slice(0, MAX_TITLE_LENGTH)
    .replace(/\[([^\]]+)\]\([^)]*\)/g, '$1')
    .replace(/[*`]|[\s#=]+$/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(LABEL_BEFORE, '')
    .replace(LABEL_AFTER, '')
    .replace(/ -- /g, ' – ');
  return isTelling(title) ? title : null;
}
