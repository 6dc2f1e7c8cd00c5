/** The parts of a subject or an issuer that are kept, as the API spells them after the prefix. */
export const NAME_PARTS = [
  'CommonName',
  'OrganizationName',
  'OrganizationUnitName',
  'Country',
  'StateOrProvinceName',
  'LocalityName',
  'StreetAddress',
  'EmailAddress',
  'GivenName',
  'Surname',
  'SerialNumber',
] as const;
export type NamePart = (typeof NAME_PARTS)[number];

export const PARTIES = ['subject', 'issuer'] as const;
export type Party = (typeof PARTIES)[number];

/** The fields that certificates can share, and so the attributes of `certificate-field` sightings. */
export const CERTIFICATE_FIELDS = [
  ...PARTIES.flatMap((party) => NAME_PARTS.map((part) => `${party}${part}` as const)),
  'subjectAlternativeName',
  'serialNumber',
  'issueDate',
  'expirationDate',
] as const;
export type CertificateField = (typeof CERTIFICATE_FIELDS)[number];
