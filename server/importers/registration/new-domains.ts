import { readName } from '#contract/values/names.ts';
import type { LineImporter } from '#server/importers/importer.ts';
import { nameKey } from '#server/records/keys.ts';
import { addNames } from '#server/records/known-names.ts';
import { REPORTED_NAME, type ReportedName } from '#server/records/reported-name.ts';
import { Rejection } from '#server/records/sink.ts';

/** Without this first line such a list looks like one of indicators, so its format has to be named. */
export const NEW_DOMAINS_HEADER = '# New registrations';

export const isComment = (line: string): boolean => /^\s*[#![]/.test(line);

/** The name on a line, which may be written as an Adblock rule or a wildcard. */
export function listedName(line: string): string | null {
  const name = readName(line.trim().replace(/^\|\||^\*\.|\^$/g, ''));
  return name?.includes('.') ? name : null;
}

export const newDomains: LineImporter = {
  name: 'new-domains',
  label: 'Newly registered domains',
  howTo: 'Save the names one a line, and import them with `--format new-domains`.',
  source: { name: 'new-domains', kind: 'feed' },
  reads: 'lines',
  detect: (head) => head.lines[0] === NEW_DOMAINS_HEADER,
  isHeader: isComment,
  open: (sink) => (line) => {
    if (isComment(line)) return;
    const name = listedName(line);
    const key = name && nameKey(name);
    if (!name || !key) throw new Rejection('not a domain');
    addNames(sink, [name], null);
    const body: ReportedName = { status: 'new' };
    sink.document({ kind: REPORTED_NAME, key, time: null, body });
  },
};
