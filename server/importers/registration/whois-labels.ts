import type { ContactField, ContactRole } from '#contract/terms/registration.ts';

// WHOIS has no standard layout. These patterns match labels in lower case, with every run of
// punctuation turned into one space.

const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);

/** The ways to write a label and its value on one line. The first that fits is taken. */
export const LINE_FORMS = [
  /^(?:[a-z]\. )?\[([^\]]{1,40})\]\s*(.*)$/,
  /^((?:Record (?:created|expires|last updated)|Registered) on) (.*)$/i,
  /^(Domain) +([^\s:]+\.[^\s:]+(?: +\([\w ]+\))?)$/i,
  // A label may explain itself at length, in brackets.
  /^([^:(]{1,40}) \([^)]{20,200}\):\s*(.*)$/,
  // The colons of a URL or an IPv6 address end no label.
  /^([^:]{1,60}):(?!\/\/)(?![0-9a-f]{0,4}:[0-9a-f:])\s*(.*)$/i,
  // A tab also parts a person's name from their e-mail address.
  /^(?![^\t]*(?<!mail|contact|abuse)\t+\S+@)([a-z][a-z ]{0,40})\t+(.+)$/i,
];

/** A registry's code for a contact, such as `AB123-RIPE`, `HT57990JP` or `abcdef1234-00001`. */
export const HANDLE = /^(?=.*\d)[\w:-]+$|^[A-Z]+(?:[-:_][A-Z]+)+$/;

export const LABELS = {
  domain: whole('domain(?: ?name)?(?: ascii)?|nom de domaine|(?:nombre de )?dominio|ドメイン名'),
  /** Another spelling of an international name, which the same registration covers. */
  variant: whole('puny name|bundled domain name|(?:idn )?variant(?: name)?'),
  network: whole('inet6?num|netrange'),
  as: whole('aut num|asnumber'),
  label: whole('netname|as ?name'),
  registrar: whole(
    '(?:sponsoring |current )?registr?ar(?: name| organization)?|authorized agency|' +
      'registration service provider|domain support|registrado por',
  ),
  whoisServer: whole('(?:registrar )?whois(?: server)?'),
  registered: whole(
    '(?:domain |record )*(?:creat(?:ed|ion)|registered|registration|activated|assigned)' +
      '(?: on| date| time)?|regdate|(?:first registration|domain name commencement) date|' +
      'domain dateregistered|original created|fecha de (?:creaci[oó]n|registro)|' +
      'date de création|登録年月日',
  ),
  updated: whole(
    '(?:domain |record )*(?:last )?(?:updated?|modified|modification|changed)(?: on| date)?|' +
      'domain datelastmodified|[uú]ltima actualizaci[oó]n|dernière modification|最終更新',
  ),
  expires: whole(
    '(?:registry |registrar registration |domain |record (?:will )?)?(?:expir(?:y|es?|ation)|renewal)' +
      '(?: on| at| date| time)?|paid till|valid(?:ity| until)|domain datebilleduntil|有効期限|' +
      'fecha de vencimiento|date d expiration',
  ),
  status: whole(
    '(?:domain |registration |lock )?status|eppstatus|state|nettype|estatus del dominio|statut|状態',
  ),
  nameServer: whole(
    '(?:domain |primary |secondary )?(?:name ?servers?|nserver)(?: information)?|host ?name|' +
      '(?:primary|secondary) server|name ?servers? in (?:the )?listed order|' +
      'servidor(?: ?es)? de nombres?(?: de dominio)?|serveurs? de noms?|' +
      String.raw`domain servers(?: in listed order)?|dns|ns name \d+|ネームサーバ`,
  ),
  /** The labels that give a block of contact details the handle by which others refer to it. */
  handle: whole('nic hdl(?: br)?|orgid|organisation|contact|irt'),
  /** Labels that are about the domain even where they stand among a contact's. */
  ofDomain: /^(?:domain|record) |^expir/,
  /** Headings that mean the holder, where they open a paragraph. */
  holder: whole('organi[sz]ation|contact'),
  /** Labels in the domain's own paragraph that give its holder's details. */
  ofHolder: whole('person|e ?mail'),
  holderName: whole('登録者名|組織名|network service name'),
  /** A label that only the registries that write the month first use. */
  monthFirst: whole('record maintained by'),
  /** Headings that only group fields of the record itself. */
  group: whole('relevant dates|domain information'),
};

const ROLE_PREFIXES: [ContactRole, RegExp][] = [
  ['abuse', /^(?:registrar |org|r)?abuse/],
  [
    'registrant',
    /^(?:(?:domain )?(?:registrant|holder|owner)|titular|organization using domain name)/,
  ],
  ['admin', /^(?:admin(?:istrative)?|ac\b|contacto administrativo)/],
  ['tech', /^(?:(?:org|r)?tech(?:nical)?|contacto t[eé]cnico)/],
  ['billing', /^(?:bill(?:ing)?|contacto de cobranza)/],
];

const CONTACT_LABELS: [ContactField, RegExp][] = [
  ['name', whole('(?:english )?name|person(?:name| loc)?|role|contact|responsible')],
  ['organization', whole('(?:organi[sz]ation|org|company)(?: english)?(?: ?name| loc)?|custname')],
  ['email', whole('e ?mail(?: address)?|(?:abuse )?mailbox')],
  ['telephone', whole('(?:tele)?phone(?: number)?|tel|voice')],
  ['fax', whole('(?:fax|facsimile)(?: no| number)?')],
  ['street', whole(String.raw`(?:street(?: address)?|(?:postal )?address) ?\d?`)],
  ['city', whole('city')],
  ['state', whole('state(?: province|prov)?|province')],
  ['postalCode', whole('(?:postal|zip|post) ?(?:code)?')],
  ['country', whole('country(?: code| economy)?|location')],
];

export function contactFieldOf(label: string): ContactField | null {
  return CONTACT_LABELS.find(([, pattern]) => pattern.test(label))?.[0] ?? null;
}

/** Splits `admin contact email` into its role and `email`. */
export function splitRole(label: string): { role: ContactRole; rest: string } | null {
  for (const [role, prefix] of ROLE_PREFIXES) {
    if (!prefix.test(label)) continue;
    const rest = label
      .replace(prefix, '')
      .replace(/^ ?(?:contacts?\b)?(?: information| ac$| agent$)?/, '');
    return { role, rest: rest.trim() };
  }
  return null;
}

/** Under these headings the bare lines have a fixed order. The lines after them are the street. */
export const BARE_LINES: Record<string, ContactField[]> = {
  'registrant organisation': ['organization', 'name'],
};

export interface Opener {
  label: RegExp;
  value: RegExp;
  /** The label of the field before it, or of the line after it. */
  after?: RegExp;
  before?: RegExp;
  /** The heading that it stands for. `$label` and `$value` are its own. */
  section: string;
  /** Its value is a detail of the contact too. */
  isKept?: true;
}

/** Fields that act as the heading of their paragraph. */
export const OPENERS: Opener[] = [
  { label: /^contact$/, value: whole('administrative|technical|billing'), section: '$value' },
  { label: /^organisation$/, value: /./, after: LABELS.domain, section: 'holder', isKept: true },
  {
    label: whole('(?:domain )?registrant|registrar|(?:administrative|technical|billing) contact'),
    value: HANDLE,
    before: /^name$/,
    section: '$label',
  },
];

/** Whether a label with no value opens a section, rather than being a field left empty. */
export function isHeading(label: string): boolean {
  const { domain, registrar, nameServer, status, registered, group } = LABELS;
  const opensSection = [domain, registrar, nameServer, status, registered, group];
  const isOtherParty = /^(?:reseller|registrar technical contacts?)$/.test(label);
  return (
    isOtherParty ||
    splitRole(label)?.rest === '' ||
    opensSection.some((pattern) => pattern.test(label))
  );
}
