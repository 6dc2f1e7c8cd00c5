import { readValue } from '#contract/values/values.ts';
import { type EntryImporter, UnreadableFile } from '#server/importers/importer.ts';
import { headHasKeys } from '#server/importers/json.ts';
import { asNumber, asText, asTexts } from '#server/lib/json.ts';
import type { WarningEntryRecord, WarningRole } from '#server/records/intel.ts';
import { Rejection } from '#server/records/sink.ts';
import { readJsonDocument } from './json-document.ts';

const ROLE_OF_NAME: [RegExp, WarningRole][] = [
  [/dynamic[ -]?dns/i, 'dynamic-dns'],
  [/sinkhole/i, 'sinkhole'],
  [/parking/i, 'parking'],
  [/resolver/i, 'resolver'],
  [/shortener|trusted sites/i, 'platform'],
  // Further down, a ranking holds attackers' domains too.
  [/^top (?!\d{3,} ?k|(?:[ ,]?\d){6})/i, 'popular'],
];
const RANKING = /\btop\b|tranco|alexa|majestic/i;

function readEntry(text: string, type: string, isExact: boolean): Omit<WarningEntryRecord, 'list'> {
  if (type === 'substring') return { value: text.toLowerCase(), match: 'substring' };
  const value = readValue(text.replace(/^\*?\./, ''));
  if (!value && type !== 'string') throw new Rejection(`not a name, address or block: ${text}`);
  const coversSubdomains = text.startsWith('.') || (type === 'hostname' && !isExact);
  return { value: value?.text ?? text, match: coversSubdomains ? 'beneath' : 'exact' };
}

const SIMPLE_FIELD = /\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*"|\d+|\[[^\]]*\])\s*,/.source;
const OPENS_A_LIST = new RegExp(String.raw`^\s*\{(?:${SIMPLE_FIELD})*\s*"list"\s*:\s*\[\s*["\]]`);

export const warningList: EntryImporter = {
  name: 'misp-warninglist',
  label: 'MISP warning list',
  howTo: 'Take a list.json from the misp-warninglists repository.',
  source: { name: 'misp-warninglists', kind: 'feed' },
  reads: 'entries',
  // The keys are sorted, so in a long file only these two come before the list's end.
  detect: (head) =>
    OPENS_A_LIST.test(head.text) &&
    (headHasKeys(head, 'description') || headHasKeys(head, 'name', 'version')),

  async *entries(file, sink) {
    const document = await readJsonDocument(file);
    const name = asText(document.name);
    if (!name) throw new UnreadableFile('The warning list has no name.');
    const type = asText(document.type) ?? 'string';
    const list = { name, version: asNumber(document.version) ?? 0 };
    const role = ROLE_OF_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? 'benign';
    const description = asText(document.description) ?? '';

    // These lists mark with a dot the sites whose subdomains they mean too.
    const isExact = role === 'platform' || RANKING.test(name);

    let isSent = false;
    const read = (text: string): void => {
      // A pattern from a file could run for ever.
      if (type === 'regex') return sink.skip('unsupported list type: regex');
      if (!isSent) sink.reference('warningList', { ...list, role, description });
      isSent = true;
      sink.reference('warningEntry', { list, ...readEntry(text.trim(), type, isExact) });
    };
    for (const [index, text] of asTexts(document.list).entries()) {
      yield { position: `entry ${index + 1}`, read: () => read(text) };
    }
  },
};
