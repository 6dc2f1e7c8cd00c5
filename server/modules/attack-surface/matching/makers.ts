/** Each line is one maker, under the names that acquisitions and renamings have given it. */
const LINEAGES = [
  'progress ipswitch kemp kemptechnologies telerik',
  'fortra linoma helpsystems',
  'solarwinds servu rhinosoft',
  'synacor zimbra',
  'oracle sun bea',
  'ivanti mobileiron pulsesecure landesk',
  'embedthis mbedthis goahead',
  'altn mdaemon',
  'adobe macromedia',
  'elastic elasticsearch',
  'vmware pivotal',
  'symantec veritas',
  'symantec broadcom',
  'hp hpe compaq',
  'dell emc',
  'dell quest',
  'gfi kerio',
  'ibm hcl hcltech lotus',
  'novell microfocus netiq',
  'zoho zohocorp manageengine',
  'sangoma digium asterisk freepbx',
  'konghq kong mashape',
  'sophos astaro',
  'axway tumbleweed',
  'alcatel alcatellucent alenterprise',
  'wftpserver wingftp wingftpserver',
  'caddyserver mattholt',
  'kubernetes cloudnativecomputing',
  'cesanta valenok',
  'cisco linksys',
  'git gitscm',
].map((line) => line.split(' '));
const LISTED = new Set(LINEAGES.flat());

const TRADE_ENDING = /(?<=.{4})(?:software|soft|technologies|technology|tech|systems|labs|org)$/;

/** A name without its separators, in which `http_file_server` is `httpfileserver`. */
export function squash(name: string): string {
  return name.replaceAll('_', '');
}

/** Two of these that share no line are different makers, whatever they call their products. */
export function isListedMaker(name: string): boolean {
  return LISTED.has(squash(name));
}

export function isSameMaker(first: string, second: string): boolean {
  const [a, b] = [squash(first), squash(second)];
  return (
    a.replace(TRADE_ENDING, '') === b.replace(TRADE_ENDING, '') ||
    (LISTED.has(a) && LINEAGES.some((names) => names.includes(a) && names.includes(b)))
  );
}
