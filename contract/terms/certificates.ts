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
  'sslVersion',
  'issueDate',
  'expirationDate',
] as const;
export type CertificateField = (typeof CERTIFICATE_FIELDS)[number];

/** `name` matches part of a common or alternative name, and `keyword` part of any field. */
export const CERTIFICATE_SEARCH_FIELDS = [
  'keyword',
  'name',
  'sha1',
  'sha256',
  'fingerprint',
  ...CERTIFICATE_FIELDS,
  'subjectAlternativeNames',
  'subjectProvince',
  'issuerProvince',
] as const;
export type CertificateSearchField = (typeof CERTIFICATE_SEARCH_FIELDS)[number];

export const NAME_PART_LABELS: Record<NamePart, string> = {
  CommonName: 'common name',
  OrganizationName: 'organization',
  OrganizationUnitName: 'unit',
  Country: 'country',
  StateOrProvinceName: 'state or province',
  LocalityName: 'locality',
  StreetAddress: 'street',
  EmailAddress: 'e-mail',
  GivenName: 'given name',
  Surname: 'surname',
  SerialNumber: 'registration number',
};

export const CERTIFICATE_FIELD_LABELS = {
  ...Object.fromEntries(
    NAME_PARTS.flatMap((part) => [
      [`subject${part}`, `Subject ${NAME_PART_LABELS[part]}`],
      [`issuer${part}`, `Issuer ${NAME_PART_LABELS[part]}`],
    ]),
  ),
  subjectAlternativeName: 'Alternative name',
  serialNumber: 'Serial number',
  sslVersion: 'Version',
  issueDate: 'Valid from',
  expirationDate: 'Valid until',
} as Record<CertificateField, string>;
