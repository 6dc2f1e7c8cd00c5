import type { AlertContent } from '#contract/terms/alerts.ts';
import { type ArtifactType, KEYWORD_TYPE } from '#contract/terms/artifacts.ts';
import type { Fact, Kind } from '#server/records/fact.ts';
import { keyText, keyType } from '#server/records/keys.ts';
import type { TermFamily } from '#server/store/sightings/keywords.ts';
import type { Side } from '#server/store/sightings/model.ts';

/** What one fact means to a monitor. */
export interface Reading {
  change: string;
  result: string;
  content: AlertContent;
}

/** One way in which monitors of some types look at the sightings that hold their key. */
export interface Lens {
  types: readonly ArtifactType[];
  kinds: readonly Kind[];
  side: Side;
  /** For a keyword: its keys are those of this family that contain it. */
  family?: TermFamily;
  /** A new result takes the place of earlier ones, as a new address does; otherwise it joins them. */
  replaces?: true;
  /** Null for a fact that is no change worth telling. */
  read(fact: Fact): Reading | null;
  title(query: string, reading: Reading): string;
}

/** A zone's serial changes with every edit, and signatures roll over by themselves. */
const RESTLESS_RECORD = /^(?:SOA|RRSIG|NSEC3?)$/;
const NAME_FIELD = /^subject(?:Common|Alternative)Name$/;

const reading = (change: string, content: AlertContent, key: Fact['value']): Reading => ({
  change,
  content,
  result: keyText(key),
});

export const OWN_RECORDS: Lens = {
  types: ['domain'],
  kinds: ['dns'],
  side: 'subject',
  replaces: true,
  read({ attribute, value }) {
    if (RESTLESS_RECORD.test(attribute)) return null;
    const content = keyType(value) === 'text' ? 'text' : 'hosts';
    return reading(`dns_${attribute.toLowerCase()}`, content, value);
  },
  title: (query, { change }) => `${query} has a new ${change.slice(4).toUpperCase()} record`,
};

export const LENSES: readonly Lens[] = [
  OWN_RECORDS,
  {
    types: ['domain', 'ip'],
    kinds: ['certificate'],
    side: 'subject',
    replaces: true,
    read: ({ value }) => reading('certificate', 'certificates', value),
    title: (query) => `${query} presents a new certificate`,
  },
  {
    types: ['domain'],
    kinds: ['certificate-field'],
    side: 'value',
    read: ({ attribute, subject }) =>
      NAME_FIELD.test(attribute) ? reading('certificate_issued', 'certificates', subject) : null,
    title: (query) => `A new certificate names ${query}`,
  },
  {
    types: ['ip'],
    kinds: ['dns'],
    side: 'value',
    read: ({ subject }) => reading('resolution', 'hosts', subject),
    title: (query, { result }) => `${result} now resolves to ${query}`,
  },
  {
    types: ['certificate_sha1', 'certificate_sha256'],
    kinds: ['certificate'],
    side: 'value',
    read: ({ subject }) => reading('certificate_server', 'hosts', subject),
    title: (query, { result }) => `${result} presents the certificate ${query.slice(0, 12)}…`,
  },
  {
    types: [KEYWORD_TYPE],
    kinds: ['dns', 'name'],
    side: 'subject',
    family: 'name',
    read: ({ subject }) => reading('keyword_match', 'hosts', subject),
    title: (query, { result }) => `The new name ${result} contains “${query}”`,
  },
  {
    types: [KEYWORD_TYPE],
    kinds: ['registration'],
    side: 'value',
    family: 'registration',
    read: ({ subject }) => reading('keyword_match', 'hosts', subject),
    title: (query, { result }) => `The registration of ${result} contains “${query}”`,
  },
  {
    types: [KEYWORD_TYPE],
    kinds: ['certificate-field'],
    side: 'value',
    family: 'certificate',
    read: ({ attribute, subject }) =>
      attribute.startsWith('subject') ? reading('keyword_match', 'certificates', subject) : null,
    title: (query) => `A new certificate contains “${query}”`,
  },
];
