import { csvPieces } from '#contract/csv.ts';
import { toIsoTime } from '#contract/time.ts';
import { blocksWithout, spanOf } from './cut-blocks.ts';
import { jsonPieces, lazily } from './json-pieces.ts';
import { overallTlp, tlpOf, type ValueList } from './value-list.ts';

const BLOCKABLE = new Set(['domain', 'ip', 'url']);
const HEADER = ['value', 'type', 'tags', 'note', 'verdict', 'creator', 'added', 'tlp', 'role'];

/** Names, addresses, blocks and URLs, one a line. Context and the non-malicious stay out. */
export function* toBlocklist(list: ValueList): Iterable<string> {
  const tlp = overallTlp(list);
  if (tlp) yield `# TLP:${tlp.toUpperCase()}\n`;

  const holes = list.cleared?.flatMap((text) => spanOf(text) ?? []) ?? [];
  const written = new Set<string>();
  for (const { type, text, verdict, role } of list.values) {
    if (!BLOCKABLE.has(type) || verdict === 'non_malicious' || role === 'context') continue;
    for (const line of type === 'ip' ? blocksWithout(text, holes) : [text]) {
      if (!written.has(line)) yield `${line}\n`;
      written.add(line);
    }
  }
}

export function toTable(list: ValueList): Iterable<string> {
  const rows = lazily(list.values, (value) => {
    const tlp = tlpOf(list, value);
    return [
      value.text,
      value.exactType ?? value.type,
      value.tags,
      value.note,
      value.verdict,
      value.creator,
      toIsoTime(value.createdAt),
      tlp && `TLP:${tlp.toUpperCase()}`,
      value.role,
    ];
  });
  return csvPieces(HEADER, rows);
}

/** Unlike the CSV, this keeps every text exactly as it is. */
export function toJson(list: ValueList): Iterable<string> {
  const { id, title, description, author, tags } = list;
  const values = lazily(list.values, (value) => ({
    value: value.text,
    type: value.exactType ?? value.type,
    role: value.role,
    tags: value.tags,
    note: value.note,
    classification: value.classification,
    verdict: value.verdict,
    creator: value.creator,
    added: toIsoTime(value.createdAt),
    tlp: tlpOf(list, value),
  }));
  const created = toIsoTime(list.createdAt);
  const tlp = overallTlp(list);
  return jsonPieces({ id, title, description, author, created, tags, tlp, values });
}
