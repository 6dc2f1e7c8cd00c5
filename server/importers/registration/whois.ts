import { readTime } from '#contract/time.ts';
import type { EntryImporter, FileHead } from '#server/importers/importer.ts';
import { isWrittenReport } from '#server/importers/intel/list-evidence.ts';
import { sendReply } from '#server/records/registrations/registration-facts.ts';
import type { Registration, RegistryReply } from '#server/records/registrations/registration.ts';
import { readRegistryDate } from './registry-date.ts';
import type { WhoisField } from './whois-fields.ts';
import { type Part, splitBySubject } from './whois-parts.ts';
import { readWhoisRecord } from './whois-record.ts';
import { echoedName, FREE_STATUS, isThrottled, saysNoMatch } from './whois-refusals.ts';

const ANSWERED_AT =
  /(?:last update of whois database:|whois lookup made (?:at|on)|^last updated on(?= \d))(.*)|^%\s+(\d{4}-\d\d-\d\dT\S+)/im;
const MOST_VARIANTS = 64;

interface PlacedReply {
  line: number;
  reply: RegistryReply;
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

function answeredAt(text: string): number | null {
  return readTime(readRegistryDate(ANSWERED_AT.exec(text)?.[0] ?? ''));
}

function noRecord(name: string | null, rawText: string): RegistryReply {
  return { outcome: 'not-found', name, rawText, time: answeredAt(rawText) };
}

function refusal(name: string | null, lines: string[]): RegistryReply {
  const text = lines.join('\n');
  if (lines.some(saysNoMatch)) return noRecord(name ?? echoedName(lines), text);
  return isThrottled(text)
    ? { outcome: 'throttled', reason: 'the registry refused: too many queries' }
    : { outcome: 'unreadable', reason: 'no registration was found in this text' };
}

function readPart({ subject, variants, fields }: Part, lines: string[]): RegistryReply[] {
  const rawText = lines.join('\n');
  const record = readWhoisRecord(subject, fields, rawText);
  if (isFree(record, fields)) return [noRecord(subject.name, rawText)];
  if (!saysSomething(record)) return [refusal(subject.name, lines)];

  const time = answeredAt(rawText);
  const names = new Set([subject, ...variants].map(({ name }) => name));
  return [...names]
    .slice(0, MOST_VARIANTS)
    .map((name) => ({ outcome: 'found', registration: { ...record, name }, time }));
}

function readReplies(text: string): PlacedReply[] {
  const lines = text.split(/\r?\n/);
  const parts = splitBySubject(lines);
  if (parts.length === 0) return [{ line: 0, reply: refusal(null, lines) }];
  return parts.flatMap((part, index) => {
    const own = lines.slice(index === 0 ? 0 : part.line, parts[index + 1]?.line);
    return readPart(part, own).map((reply) => ({ line: part.line, reply }));
  });
}

/**
 * Reads a WHOIS server's answer. Of several records it gives that of the name that was asked for,
 * or else the last, which is the most specific.
 */
export function readWhois(text: string, asked?: string): RegistryReply {
  const replies = readReplies(text).map(({ reply }) => reply);
  const found = replies.filter((reply) => reply.outcome === 'found');
  const own = found.find(({ registration }) => registration.name === asked);
  return own ?? found.at(-1) ?? replies.at(-1) ?? refusal(null, []);
}

const DETECTION_LENGTH = 32_768;
const SHORT_REPLY_LENGTH = 500;

/** A list of indicators can have a domain and a status too. */
function isTypical(reply: RegistryReply): boolean {
  if (reply.outcome !== 'found') return false;
  const { type, registrar, registered, expires, nameServers, contacts } = reply.registration;
  // The old .gov registry gave only a status, under a banner.
  if (reply.time !== null || /^% ?\S+ whois server/im.test(reply.registration.rawText)) return true;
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
  const opensWithRefusal = saysNoMatch(head.lines[0] ?? '');
  return (isShort || opensWithRefusal) && looksLikeRegistry && replies.every(isRefusal);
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
      yield { position: `line ${line + 1}`, read: () => sendReply(sink, reply, file.name) };
    }
  },
};
