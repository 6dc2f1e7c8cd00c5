import { readTime } from '#contract/time.ts';
import type { EntryImporter, FileHead } from '#server/importers/importer.ts';
import { isWrittenReport } from '#server/importers/intel/list-evidence.ts';
import { sendReply } from '#server/records/registration-facts.ts';
import {
  asSubject,
  domainSubject,
  networkSubject,
  type Subject,
} from '#server/records/registration-subject.ts';
import type { Registration, RegistryReply } from '#server/records/registration.ts';
import { readRegistryDate } from './registry-date.ts';
import { readWhoisFields, type WhoisField } from './whois-fields.ts';
import { LABELS } from './whois-labels.ts';
import { readWhoisRecord } from './whois-record.ts';

const THROTTLED = [
  /limit (?:reached|exceeded)/i,
  /quota .{0,60}exceeded|exceeded .{0,40}(?:limit|quota|queries)/i,
  /too many (?:requests|queries|connections)/i,
  /requests of this client are not permitted/i,
];
const NO_MATCH_WORDS = [
  /no match(?:\b|ing record)/,
  /(?:domain )?not found\b/,
  /no (?:entries|data|objects?|matching \w+) found/,
  /the queried object does not exist/,
  /\S+ is free$/,
].map(({ source }) => source);
const NOT_FOUND = new RegExp(`^[ \\t%#]*(?:error:?\\d*:? ?)?(?:${NO_MATCH_WORDS.join('|')})`, 'im');
const FREE_STATUS = /^(?:\d+ )?(?:free|available|no object found|not registered)\b/i;
const ANSWERED_AT =
  /(?:last update of whois database:|whois lookup made at|^last updated on(?= \d))(.*)|^%\s+(\d{4}-\d\d-\d\dT\S+)/im;

interface PlacedReply {
  line: number;
  reply: RegistryReply;
}

interface Part {
  subject: Subject;
  line: number;
  fields: WhoisField[];
}

function subjectOf({ section, label, value }: WhoisField): Subject | null {
  const isUnderDomain = LABELS.domain.test(section) && (label === '' || label === 'name');
  if (isUnderDomain || LABELS.domain.test(label)) return domainSubject(value.split(/\s/)[0] ?? '');
  if (LABELS.network.test(label)) return networkSubject(value);
  return LABELS.as.test(label) ? asSubject(value) : null;
}

/** A reply can hold several records. A registrar's text after the registry's continues the same one. */
function splitBySubject(fields: WhoisField[]): Part[] {
  const parts: Part[] = [];
  for (const field of fields) {
    const subject = subjectOf(field);
    const current = parts.at(-1);
    // LACNIC names a network's AS inside the network's own paragraph.
    const isMention = subject?.type === 'as' && current?.fields[0]?.block === field.block;
    const isNew = subject && subject.name !== current?.subject.name && !isMention;
    if (isNew) parts.push({ subject, line: field.line, fields: [field] });
    else current?.fields.push(field);
  }
  // Many clients begin with IANA's referral, which is about a whole /8.
  return parts.filter(
    ({ fields: own }) => own.find(({ label }) => label === 'source')?.value !== 'IANA',
  );
}

function isFree(record: Registration, fields: WhoisField[]): boolean {
  const answers = fields.filter(({ label }) => label === 'query status').map(({ value }) => value);
  return [...record.statuses, ...answers].some((status) => FREE_STATUS.test(status));
}

function saysSomething(record: Registration): boolean {
  const { registrar, registered, expires, label, statuses, nameServers, contacts } = record;
  const listed = statuses.length + nameServers.length + Object.keys(contacts).length;
  return Boolean(registrar ?? registered ?? expires ?? label) || listed > 0;
}

const NO_RECORD = { outcome: 'not-found', reason: 'the registry has no such record' } as const;

function refusal(text: string): RegistryReply {
  if (NOT_FOUND.test(text)) return NO_RECORD;
  return THROTTLED.some((words) => words.test(text))
    ? { outcome: 'throttled', reason: 'the registry refused: too many queries' }
    : { outcome: 'unreadable', reason: 'no registration was found in this text' };
}

function readReplies(text: string): PlacedReply[] {
  const lines = text.split(/\r?\n/);
  const parts = splitBySubject(readWhoisFields(lines));
  const replies = parts.map(({ subject, line, fields }, index): PlacedReply => {
    const rawText = lines.slice(index === 0 ? 0 : line, parts[index + 1]?.line).join('\n');
    const registration = readWhoisRecord(subject, fields, rawText);
    if (isFree(registration, fields)) return { line, reply: NO_RECORD };
    if (!saysSomething(registration)) return { line, reply: refusal(rawText) };
    const time = readTime(readRegistryDate(ANSWERED_AT.exec(rawText)?.[0] ?? ''));
    return { line, reply: { outcome: 'found', registration, time } };
  });
  return replies.length > 0 ? replies : [{ line: 0, reply: refusal(text) }];
}

/** Reads a WHOIS server's answer. Of several records it gives the last, which is the most specific. */
export function readWhois(text: string): RegistryReply {
  return readReplies(text).at(-1)?.reply ?? refusal(text);
}

const DETECTION_LENGTH = 32_768;
const SHORT_REPLY_LENGTH = 500;

/** A list of indicators can have a domain and a status too. */
function isTypical(reply: RegistryReply): boolean {
  if (reply.outcome !== 'found') return false;
  const { type, registrar, registered, expires, nameServers, contacts } = reply.registration;
  const hasContact = Object.values(contacts).some(({ name, email }) => name ?? email);
  return (
    type !== 'domain' || hasContact || Boolean(registrar ?? registered ?? expires ?? nameServers[0])
  );
}

function isRefusal({ outcome }: RegistryReply): boolean {
  return outcome === 'not-found' || outcome === 'throttled';
}

function isWhois(head: FileHead): boolean {
  const text = head.text.slice(0, DETECTION_LENGTH);
  if (/^\s*(?:[{<]|\[\s*[{"])/.test(text)) return false;
  if (isWrittenReport({ ...head, text })) return false;
  const replies = readReplies(text).map(({ reply }) => reply);
  if (replies.some(isTypical)) return true;
  // An article may mention a limit too, so a refusal has to look like a registry's.
  const looksLikeRegistry = text.length < SHORT_REPLY_LENGTH || /whois/i.test(text);
  const isShort = head.complete && head.text.length < DETECTION_LENGTH / 4;
  return isShort && looksLikeRegistry && replies.every(isRefusal);
}

export const whois: EntryImporter = {
  name: 'whois',
  label: 'WHOIS text',
  howTo: 'Run `whois example.com > example.com.txt`.',
  source: { name: 'whois', kind: 'provider' },
  reads: 'entries',
  detect: isWhois,
  async *entries(file, sink) {
    for (const { line, reply } of readReplies(await file.text())) {
      yield { position: `line ${line + 1}`, read: () => sendReply(sink, reply) };
    }
  },
};
