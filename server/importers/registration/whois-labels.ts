import type { ContactField, ContactRole } from '#contract/terms/registration.ts';

// WHOIS has no standard layout. These patterns match labels in lower case, with every run of
// punctuation turned into one space.

const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);

export const LABELS = {
  domain: whole('domain(?: ?name)?(?: ascii)?|nom de domaine|dominio|ドメイン名'),
  network: whole('inet6?num|netrange'),
  as: whole('aut num|asnumber'),
  label: whole('netname|as ?name'),
  registrar: whole(
    '(?:sponsoring |current )?registrar(?: name| organization)?|authorized agency|' +
      'registration service provider',
  ),
  whoisServer: whole('(?:registrar )?whois(?: server)?'),
  registered: whole(
    '(?:domain |record )*(?:creat(?:ed|ion)|registered|registration|activated|assigned)' +
      '(?: on| date| time)?|regdate|(?:first registration|domain name commencement) date|' +
      'domain dateregistered|original created|登録年月日',
  ),
  updated: whole(
    '(?:domain |record )*(?:last )?(?:updated?|modified|modification|changed)(?: on| date)?|' +
      'domain datelastmodified|最終更新',
  ),
  expires: whole(
    '(?:registry |registrar registration |domain |record )?(?:expir(?:y|es?|ation)|renewal)' +
      '(?: on| at| date| time)?|paid till|valid(?:ity| until)|domain datebilleduntil|有効期限',
  ),
  status: whole('(?:domain |registration |lock )?status|eppstatus|state|nettype|状態'),
  nameServer: whole(
    '(?:domain |primary |secondary )?(?:name ?servers?|nserver)(?: information)?|host ?name|' +
      String.raw`domain servers(?: in listed order)?|dns|ns name \d+|ネームサーバ`,
  ),
  /** The labels that give a block of contact details the handle by which others refer to it. */
  handle: whole('nic hdl(?: br)?|orgid|organisation|contact|irt'),
  /** Headings that only group fields of the record itself. */
  group: whole('relevant dates|domain information'),
};

const ROLE_PREFIXES: [ContactRole, RegExp][] = [
  ['abuse', /^(?:registrar |org|r)?abuse/],
  ['registrant', /^(?:registrant|(?:domain )?holder|owner|titular)/],
  ['admin', /^(?:admin(?:istrative)?|ac\b)/],
  ['tech', /^(?:org|r)?tech(?:nical)?/],
  ['billing', /^bill(?:ing)?/],
];

const CONTACT_LABELS: [ContactField, RegExp][] = [
  ['name', whole('name|person(?:name)?|role|contact|responsible')],
  ['organization', whole('(?:organi[sz]ation|org|company)(?: ?name)?|custname')],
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
    const rest = label.replace(prefix, '').replace(/^ ?(?:contacts?\b)?(?: information| ac$)?/, '');
    return { role, rest: rest.trim() };
  }
  return null;
}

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
