import { NAME_PARTS, type NamePart } from '#contract/terms/certificates.ts';
import { asTexts } from '#server/lib/json.ts';
import type { DistinguishedName } from './certificate.ts';

const OTHER_SPELLINGS: Record<NamePart, string[]> = {
  CommonName: ['cn'],
  OrganizationName: ['o'],
  OrganizationUnitName: ['ou', 'organizationalunitname'],
  Country: ['c', 'countryname'],
  StateOrProvinceName: ['st', 's'],
  LocalityName: ['l'],
  StreetAddress: ['street'],
  EmailAddress: ['e', 'email', '1.2.840.113549.1.9.1'],
  GivenName: ['gn', 'g'],
  Surname: ['sn'],
  SerialNumber: [],
};

const PART_BY_SPELLING = new Map(
  NAME_PARTS.flatMap((part) =>
    [part.toLowerCase(), ...OTHER_SPELLINGS[part]].map((spelling) => [spelling, part] as const),
  ),
);

// Not every tool escapes a comma in a value, so only one that a `type=` follows ends the value.
const TYPE = String.raw`[A-Za-z0-9][\w.]*`;
const VALUE = String.raw`"(?:[^"\\]|\\.)*"|(?:[^\\]|\\.)*?`;
const ATTRIBUTE = new RegExp(
  String.raw`(?:^|[,/+\n])\s*(${TYPE})\s*=\s*(${VALUE})(?=[,/+\n]\s*${TYPE}\s*=|$)`,
  'gs',
);
const ESCAPE = /((?:\\x?[0-9A-Fa-f]{2})+)|\\(.)/gs;
const LONGEST_NAME = 4096;

/** Undoes the quotes and escapes of RFC 4514. Hex pairs are the bytes of UTF-8. */
function unescapeValue(value: string): string {
  return value
    .replace(/^"(.*)"$/s, '$1')
    .replace(ESCAPE, (_, bytes: string | undefined, character: string) =>
      bytes ? Buffer.from(bytes.replace(/\\x?/g, ''), 'hex').toString() : character,
    );
}

function attributesOf(input: string | Record<string, unknown>): [string, string][] {
  if (typeof input !== 'string') {
    return Object.entries(input).flatMap(([type, values]) =>
      asTexts(values).map((value): [string, string] => [type, value]),
    );
  }
  const matches = [...input.slice(0, LONGEST_NAME).matchAll(ATTRIBUTE)];
  return matches.map(([, type = '', value = '']) => [type, unescapeValue(value)]);
}

/** Reads `CN=a,O=b`, `/CN=a/O=b` or `{ commonName: 'a', O: ['b'] }`, in any order. */
export function readDistinguishedName(input: string | Record<string, unknown>): DistinguishedName {
  const attributes = attributesOf(input);
  const name: DistinguishedName = {};
  for (const part of NAME_PARTS) {
    const values = attributes
      .filter(([type]) => PART_BY_SPELLING.get(type.toLowerCase()) === part)
      .map(([, value]) => value.trim())
      .filter((value) => value !== '');
    // Tools print a name forwards or backwards; sorting makes both the same.
    if (values.length > 0) name[part] = [...new Set(values)].sort();
  }
  return name;
}
