import { findTlp } from '#contract/terms/intel.ts';
import { UNCLEAR_LIST } from '#contract/terms/sources.ts';
import {
  type Entry,
  type EntryImporter,
  type FileContent,
  UnreadableFile,
} from '#server/importers/importer.ts';
import { splitLines } from '#server/importers/lines.ts';
import { headerOf, tableRows } from '#server/importers/table.ts';
import { isWorkbook } from '#server/importers/workbook.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { usesDefanging } from './defanging.ts';
import { describeFile } from './describe/describe-file.ts';
import { articleFiller, type Listed } from './file-article.ts';
import { requireIndicators } from './indicator-values.ts';
import { isJsonList, readJsonList } from './json-list.ts';
import { hasOwnHeadings, judgeList } from './list-detection.ts';
import { isMarkup, saysThreats } from './list-evidence.ts';
import { LIST_LAYOUT, readListRow, setsFlags } from './list-table.ts';
import { certificateReader } from './quoted-certificates.ts';
import { isPdf, readDocument } from './report-documents.ts';
import { type LineFindings, reportReader } from './report-text.ts';

const MAX_REFERENCES = 50;

/** The links that a text cites. */
function citedIn(text: string): string[] {
  const read = reportReader({ defangs: usesDefanging(text) });
  const lines = text.split('\n', 2000);
  const cited = lines
    .flatMap((line) => read(line).values)
    .filter(({ type }) => type === 'url')
    .filter(({ context }) => context === 'reference' || context === 'publisher');
  return [...new Set(cited.map(({ value }) => value))].slice(0, MAX_REFERENCES);
}

type Add = (indicator: Listed) => void;

function sendLine(findings: LineFindings, add: Add, sink: Sink): void {
  if (findings.isNarrowRule) sink.skip('an ad blocker’s rule that blocks no whole name or URL');
  findings.values.forEach(add);
  if (findings.fault) throw new Rejection(findings.fault);
}

async function* tableEntries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  const text = isWorkbook(file.head) ? await workbookText(file) : file.head.text;
  // A marking in a row is that row's alone.
  const [above = ''] = text.split(/^.*[,;|\t]"?tlp"?(?:[,;|\t].*)?$/im, 1);
  const description = await describeFile(file, text);
  description.article.tlp = findTlp(above);
  const { add, finish } = articleFiller(sink, description);
  const readLine = reportReader({ defangs: false });
  const usesFlags = await setsFlags(file, text);

  for await (const row of tableRows(file, LIST_LAYOUT, sink)) {
    if (row.header) {
      yield { position: row.position, read: () => readListRow(row, sink, usesFlags).forEach(add) };
      continue;
    }
    const line = row.cells.filter(Boolean).join(' | ');
    const findings = readLine(line);
    yield { position: row.position, read: () => sendLine(findings, add, sink) };
  }
  finish(file);
}

/** Every row, titles included, which a layout that no header can satisfy leaves in. */
async function workbookText(file: FileContent): Promise<string> {
  const lines: string[] = [];
  const layout = { columns: { none: [] }, required: ['none'] } as const;
  for await (const { cells } of tableRows(file, layout, { warn() {} })) {
    if (lines.push(cells.join('\t')) === 2000) break;
  }
  return lines.join('\n');
}

async function* textEntries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  const document = await readDocument(file);
  const text = document?.text ?? file.head.text;
  const defangs = usesDefanging(text);
  const description = await describeFile(file, text, document);
  description.article.references?.push(...citedIn(text));
  const { add, finish } = articleFiller(sink, description);
  const readLine = reportReader({ defangs, isLaidOut: document !== null });

  const readCertificate = certificateReader();

  let [number, found] = [0, 0];
  for await (const lines of document ? [text.split('\n')] : splitLines(file.chunks())) {
    for (const line of lines) {
      number++;
      // A quoted certificate is read as its fingerprint, so that its heading gives it a role.
      const fingerprint = readCertificate(line)?.sha1;
      const findings = readLine(fingerprint ?? line);
      if (fingerprint) for (const each of findings.values) each.type = 'certificate_sha1';
      found += findings.values.length + Number(findings.isTooWide === true);
      if (findings.values.length === 0 && !findings.fault && !findings.isNarrowRule) continue;
      yield { position: `line ${number}`, read: () => sendLine(findings, add, sink) };
    }
  }
  if (found === 0) throw new UnreadableFile('No indicators were found in the file.');
  finish(file);
}

async function* arrayEntries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  const text = await file.text();
  const { items, isWhole } = readJsonList(text);
  const { add, finish } = articleFiller(sink, await describeFile(file, text));
  for (const [index, item] of items.entries()) {
    yield { position: `entry ${index + 1}`, read: () => requireIndicators(item).forEach(add) };
  }
  if (isWhole) finish(file);
  else sink.warn(`The array is cut off or damaged after entry ${items.length}.`);
}

export const indicatorList: EntryImporter = {
  name: 'indicator-list',
  label: 'Indicator list or report',
  howTo:
    'Save it as it was published: text, CSV, a JSON array, xlsx, HTML or PDF, defanged or not.',
  source: { name: 'indicator-lists', kind: 'feed' },
  reads: 'entries',
  detect: (head) => judgeList(head) === 'threats',

  async confirm(file) {
    const { head } = file;
    const text = isWorkbook(head) ? await workbookText(file) : (await readDocument(file))?.text;
    if (text !== undefined && !saysThreats(head.name, text)) throw new UnreadableFile(UNCLEAR_LIST);
  },

  entries(file, sink) {
    const { head } = file;
    if (isJsonList(head.text)) return arrayEntries(file, sink);
    // A lone "Domains" is as likely the first of several sections as the header of a table.
    const columns = isPdf(head) ? 0 : (headerOf(head, LIST_LAYOUT)?.length ?? 0);
    const isTable = isWorkbook(head) || ((columns > 1 || hasOwnHeadings(head)) && !isMarkup(head));
    return isTable ? tableEntries(file, sink) : textEntries(file, sink);
  },
};
