import { createHash } from 'node:crypto';
import { findTlp } from '#contract/terms/intel.ts';
import type { FileContent } from '#server/importers/importer.ts';
import { cvesIn } from '#server/importers/intel/indicator-values.ts';
import { isMarkup } from '#server/importers/intel/list-evidence.ts';
import type { ReportDocument } from '#server/importers/intel/report-documents.ts';
import {
  type ArticleFile,
  type ArticleRecord,
  guidOf,
  mentionOf,
  type ProfileRecord,
} from '#server/records/intel.ts';
import { actorsInTitle, numberedActors, refsInTitle } from './actors.ts';
import { type PathFacts, readPath, stemOf } from './from-path.ts';
import { readText, type TextFacts } from './from-text.ts';
import { titleFrom } from './titles.ts';
import { findDate } from './written-dates.ts';

export interface Description {
  article: ArticleRecord;
  profiles: ProfileRecord[];
}

const MOST_MENTIONED_ACTORS = 10;

/** Two long lists may begin alike, so the head is not enough to tell them apart. */
async function guidOfContent(file: FileContent, text: string): Promise<string> {
  if (file.head.complete || text !== file.head.text) return guidOf(text);
  const hash = createHash('sha256');
  for await (const chunk of file.chunks()) hash.update(chunk);
  return guidOf(hash.digest('hex'));
}

/** The title, and how sure it is: the document's own, then its folder's or its name, then a remark. */
function chooseTitle(own: string | null, path: PathFacts, caption: string | null) {
  const stem = stemOf(path.name);
  const fallback = stem === '' || stem === '-' ? 'Indicator list' : stem;
  const titles = [fallback, caption, path.title, own];
  const titleRank = titles.findLastIndex(Boolean);
  return { title: titles[titleRank] ?? fallback, titleRank };
}

/** A folder's name may be anything, so it yields to the report's link unless the text has it too. */
function choosePublisher(said: TextFacts, path: PathFacts, text: string): string | null {
  const folder = path.publisher?.toLowerCase();
  const spelled = text.match(/\p{Lu}[\p{L}\d]+/gu)?.find((word) => word.toLowerCase() === folder);
  return said.publisher ?? spelled ?? said.link?.hostname.replace(/^www\./, '') ?? path.publisher;
}

/** What a list or a report says of itself. `text` is all of a document, or the head of a list. */
export async function describeFile(
  file: FileContent,
  text: string,
  document?: ReportDocument | null,
): Promise<Description> {
  const path = readPath(file);
  const said = readText(text, Boolean(document) || isMarkup(file.head));
  const ownTitle = titleFrom(document?.title ?? '') ?? said.title;
  const { title, titleRank } = chooseTitle(ownTitle, path, said.caption);

  const dates = [path.date, said.date, findDate(document?.date ?? '')];
  const date = dates.find((each) => each?.precision === 'day') ?? dates.find(Boolean);

  const titles = [...new Set([title, path.title ?? title])];
  const actorOf = (name: string): ProfileRecord => mentionOf('actor', name);
  const subjects = [...titles.flatMap(actorsInTitle), ...(said.actor ? [said.actor] : [])].map(
    actorOf,
  );
  // An actor that only the text names may be there for comparison, so it gets no indicators.
  const mentioned = numberedActors(text).slice(0, MOST_MENTIONED_ACTORS).map(actorOf);

  const article: ArticleRecord = {
    guid: file.edition ? guidOf(file.edition.series) : await guidOfContent(file, text),
    version: file.edition?.time ?? 0,
    kind: 'list',
    title,
    publisher: document?.publisher ?? choosePublisher(said, path, text),
    published: file.edition?.time ?? date?.time ?? null,
    datePrecision: file.edition ? 'day' : date?.precision,
    tlp: findTlp(text),
    references: said.link ? [said.link.href] : [],
    cves: cvesIn(`${title} ${text}`),
    mentions: mentioned.map(({ ref }) => ref),
    subjects: [...subjects.map(({ ref }) => ref), ...titles.flatMap(refsInTitle)],
  };
  if (file.edition) article.isDownload = true;
  else {
    const part: ArticleFile = { name: path.name, pathTitle: path.title, titleRank };
    Object.assign(article, { file: part, report: file.follows?.article ? null : path.report });
  }
  return { article, profiles: [...subjects, ...mentioned] };
}
