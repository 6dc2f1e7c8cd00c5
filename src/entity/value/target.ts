import { pages } from '#contract/pages.ts';
import { defang, refang } from '#contract/values/defang.ts';
import { readValue, type Value, type ValueType } from '#contract/values/values.ts';

/** What a lookup is about. */
export type Subject = Value | { type: 'keyword'; text: string };

/** One word is a keyword. To mean a name of one label, end it with a dot, as DNS does. */
export function readSubject(text: string): Subject {
  const value = readValue(text);
  const isWord =
    value?.type === 'domain' && !value.text.includes('.') && !text.trim().endsWith('.');
  return value && !isWord ? value : { type: 'keyword', text: refang(text).trim() };
}

const STRAY_MARKS = /^[^\p{L}\p{N}*_]+|(?<=[\p{L}\p{N}])[^\p{L}\p{N}]+$/gu;

/** What someone typed or pasted into a search, less the punctuation that was copied with a value. */
export function readSearch(text: string): Subject {
  const exact = readSubject(text);
  // A bullet in front of a name would otherwise be read as part of an international name.
  if (exact.type !== 'keyword' && exact.type !== 'domain') return exact;
  const bare = readSubject(refang(text).replace(STRAY_MARKS, ''));
  return bare.type === 'keyword' ? exact : bare;
}

/** Something that can be pivoted on. */
export interface Target {
  text: string;
  /** Set when the text reads as a value. Only those can be tagged and classified. */
  type?: ValueType;
  /** What it is, when the text does not say: `cookie`, `tracker`, `certificate`. */
  kind?: string;
  attribute?: string;
}

export function toTarget(text: string, kind?: string, attribute?: string): Target {
  const value = readValue(text);
  // A cookie called `session.id` is no domain, but a certificate's hash is still a hash.
  if (kind) return { text, kind, attribute, type: value?.type === 'hash' ? 'hash' : undefined };
  return value ? { text: value.text, type: value.type } : { text };
}

/** The page about a target. */
export function pageOfTarget({ text, type, kind, attribute }: Target): string {
  if (kind) return pages.pivot(kind, text, attribute);
  if (type === 'cve') return pages.cve(text);
  return pages.lookup(type === 'domain' && !text.includes('.') ? `${text}.` : text);
}

/** The text as it is safe to paste. Hashes and the like have nothing to defuse. */
export function defangTarget({ text, type }: Target): string {
  return type ? defang(text) : text;
}

export function pageOfSubject(subject: Subject): string {
  return subject.type === 'keyword' ? pages.lookup(subject.text) : pageOfTarget(subject);
}
