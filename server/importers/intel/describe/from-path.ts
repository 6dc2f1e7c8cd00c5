import type { FileContent } from '#server/importers/importer.ts';
import { guidOf, plainName } from '#server/records/intel.ts';
import { isTelling, tellingWords } from './titles.ts';
import { findDate, type WrittenDate } from './written-dates.ts';

/** What the folders and the name of a file say about its report. */
export interface PathFacts {
  /** The file's name, without its folders. */
  name: string;
  /** Null if neither the name nor a folder tells anything. */
  title: string | null;
  date: WrittenDate | null;
  publisher: string | null;
  /** The same for all the files of one report. Null for a file that stands alone. */
  report: string | null;
}

const ENDINGS = /(?:\.[a-z][a-z0-9]{1,7})?(?:\.gz)?$/i;
const PLAIN_NAME = /^\p{L}[\p{L} .&_-]*\d{0,3}$/u;

export function stemOf(name: string): string {
  return name.replace(ENDINGS, '');
}

/** A name as a title. In a name with spaces, `_` stands for the colon that a disk refuses. */
function wordsOf(name: string): string {
  const spaced = name.includes(' ') ? name.replace(/ ?_ /g, ': ') : name;
  return (findDate(spaced)?.rest ?? spaced)
    .replace(/_/g, ' ')
    .replace(/\(\s*\)|^[\s\-–.:]+|[\s\-–.:]+$/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function isDatePart(folder: string): boolean {
  return /^\d{4}$/.test(folder) || findDate(folder) !== null;
}

/** The innermost date, which may be spread over folders, as in `2021/03/02`. */
function dateOf(parts: string[]): WrittenDate | null {
  for (let end = parts.length; end > 0; end--) {
    const date = findDate(
      parts
        .slice(0, end)
        .join('/')
        .match(/(?:\d+\/){0,2}[^/]*$/)?.[0] ?? '',
    );
    if (date) return date;
  }
  return null;
}

function isPublisher(folder: string): boolean {
  return PLAIN_NAME.test(folder) && isTelling(folder) && !isDatePart(folder);
}

/** The folder that is named for a report: the innermost that is more than a date or `indicators`. */
function reportFolder(folders: string[]) {
  const depth = folders.findLastIndex((folder) => isTelling(wordsOf(folder)));
  if (depth < 0) return null;
  // Above a year or a date stands a collection, such as a publisher's.
  if (folders.slice(depth + 1).some(isDatePart)) return null;
  return { depth, title: wordsOf(folders[depth] ?? ''), isDated: dateOf(folders) !== null };
}

/**
 * A dated folder holds one report, whatever its files are called. Any other folder may be a pile
 * of reports, so only the files with no name of their own belong to it.
 */
export function readPath({ name: label, place }: Pick<FileContent, 'name' | 'place'>): PathFacts {
  const folders = (place?.path ?? label).split(/[/\\]/).filter((part) => !/^\.*$/.test(part));
  const name = folders.pop() ?? '';
  const [stem, folder] = [stemOf(name), reportFolder(folders)];
  const date = dateOf([...folders, stem]);

  const folderWords = tellingWords(folder?.title ?? '');
  const ownWords = tellingWords(stem).filter((word) => !folderWords.includes(word));
  const isOfFolder = folder !== null && (folder.isDated || !isTelling(wordsOf(ownWords.join(' '))));
  const ownTitle = isTelling(wordsOf(stem)) ? wordsOf(stem) : null;

  const above = isOfFolder ? folders.slice(0, folder.depth) : folders.slice(0, folder?.depth);
  const publisher = above.find(isPublisher)?.replace(/^./, (first) => first.toUpperCase());

  // Numbered or dated files of one folder, and `heron.pdf` beside `heron-iocs.csv`, go by their words.
  const within = isOfFolder ? folders.slice(0, folder.depth + 1) : folders;
  const nameWords = isOfFolder ? ownWords : tellingWords(stem);
  const words = isOfFolder && folder.isDated ? [] : nameWords;
  const hasReport = isOfFolder || place?.isArchive || (ownTitle && (place || folders.length > 0));
  return {
    name,
    title: isOfFolder ? folder.title : ownTitle,
    date,
    publisher: publisher ?? null,
    report: hasReport ? guidOf([place?.scope ?? '', ...within, words.join(' ')].join('/')) : null,
  };
}

/** The report of which a STIX or MISP file is a copy. Such a file often has the folder's name in its own. */
export function reportOfCopy(file: Pick<FileContent, 'name' | 'place'>): string | null {
  const own = readPath(file);
  const path = (file.place?.path ?? file.name).replace(/(?<![^/\\])[^/\\]*$/, 'README');
  const folder = readPath({ name: path, place: file.place && { ...file.place, path } });
  const isNamedAfterFolder =
    folder.title !== null && plainName(own.name).includes(plainName(folder.title));
  return isNamedAfterFolder ? folder.report : own.report;
}
