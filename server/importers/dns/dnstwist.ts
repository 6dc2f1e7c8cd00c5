import { readTime, toDay } from '#contract/time.ts';
import { readName } from '#contract/values/names.ts';
import { observeAnswer } from '#server/importers/dns-answers.ts';
import type { Entry, EntryImporter, FileContent } from '#server/importers/importer.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { headHasKeys, isJson } from '#server/importers/json.ts';
import { hasHeader, plainHeading, tableRows } from '#server/importers/table.ts';
import { asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import { nameKey } from '#server/records/keys.ts';
import { addNames } from '#server/records/known-names.ts';
import { REPORTED_NAME, type ReportedName } from '#server/records/reported-name.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';

// Releases before 2021 write `domain-name` and `dns-a` where later ones write `domain` and `dns_a`.
const LAYOUT = {
  columns: { fuzzer: ['fuzzer'], domain: ['domain', 'domain-name'] },
  required: ['fuzzer', 'domain'],
} as const;
const TYPES = ['A', 'AAAA', 'MX', 'NS'];
const NOTHING_RESOLVED =
  'No name in it has an answer, so dnstwist seems to have had no DNS. Its names are kept as unchecked.';
const UNREADABLE_DATE =
  'Some dates in whois_created are not written as 2024-03-25, and were left out. Import the file as dnstwist wrote it.';

interface Permutation {
  name: string;
  answers: { type: string; data: string }[];
  /** A name server failed, which most often means a registered name that is badly delegated. */
  hasFailed: boolean;
  /** The date of registration, as written. */
  created: string | null;
}

function toPermutation(written: [heading: string, value: unknown][]): Permutation {
  const fields = new Map(written.map(([heading, value]) => [plainHeading(heading), value]));
  const records = TYPES.flatMap((type) =>
    asTexts(fields.get(`dns${type.toLowerCase()}`))
      .flatMap((cell) => cell.split(';'))
      .filter(Boolean)
      .map((data) => ({ type, data })),
  );
  const answers = records.filter(({ data }) => !data.startsWith('!'));
  return {
    name: asText(fields.get('domain') ?? fields.get('domainname')) ?? '',
    answers,
    hasFailed: answers.length < records.length,
    created: asText(fields.get('whoiscreated')) || null,
  };
}

async function* permutations(
  file: FileContent,
  sink: Sink,
  read: (permutation: Permutation) => void,
): AsyncIterable<Entry> {
  if (isJson(file.head)) {
    const readObject = (object: JsonObject): void => read(toPermutation(Object.entries(object)));
    yield* jsonEntries(file, sink, readObject);
    return;
  }
  for await (const { position, header, cells } of tableRows(file, LAYOUT, sink)) {
    const written = (header ?? []).map((heading, at): [string, unknown] => [heading, cells[at]]);
    yield { position, read: () => read(toPermutation(written)) };
  }
}

/** Only if some name resolved does a name with no answer show that it is not registered. */
async function hasAnswers(file: FileContent, sink: Sink): Promise<boolean> {
  let found = false;
  for await (const entry of permutations(
    file,
    sink,
    ({ answers }) => (found ||= answers.length > 0),
  )) {
    try {
      entry.read();
    } catch (error) {
      // The second reading reports it.
      if (!(error instanceof Rejection)) throw error;
    }
    if (found) break;
  }
  return found;
}

function send(sink: Sink, permutation: Permutation, wasResolved: boolean): void {
  const { answers, hasFailed, created } = permutation;
  const name = readName(permutation.name);
  const key = name && nameKey(name);
  if (!name || !key) throw new Rejection('the domain is missing, or is no name');
  const report = (body: ReportedName): void =>
    sink.document({ kind: REPORTED_NAME, key, time: null, body });

  for (const answer of answers) observeAnswer(sink, { name, ...answer }, null);
  if (created) {
    // A spreadsheet rewrites dates, and 01/02/2024 could be either month.
    const time = created.includes('-') ? readTime(created) : null;
    if (time === null) sink.warn(UNREADABLE_DATE);
    addNames(sink, [name], null);
    report({ status: 'registered', registered: time === null ? undefined : toDay(time) });
  } else if (answers.length === 0) {
    if (hasFailed || !wasResolved) report({ status: 'unchecked' });
    else sink.skip('a name that is not registered');
  }
}

export const dnstwist: EntryImporter = {
  name: 'dnstwist',
  label: 'dnstwist results',
  howTo:
    'Run `dnstwist --registered --format json example.com > dnstwist.json`, or `--format csv`.',
  source: { name: 'dnstwist', kind: 'scan' },
  reads: 'entries',
  detect: (head) =>
    headHasKeys(head, 'fuzzer', 'domain') ||
    headHasKeys(head, 'fuzzer', 'domain-name') ||
    hasHeader(head, LAYOUT),
  async *entries(file, sink) {
    const wasResolved = await hasAnswers(file, sink);
    if (!wasResolved) sink.warn(NOTHING_RESOLVED);
    yield* permutations(file, sink, (permutation) => send(sink, permutation, wasResolved));
  },
};
