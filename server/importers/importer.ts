import type { LogSettings } from '#contract/routes/data/log-reading.ts';
import type { SourceKind } from '#contract/terms/sources.ts';
import type { Sink } from '#server/records/sink.ts';

export const ENDS_EARLY = 'The file ends early; only its whole entries were read.';

/** Throw it to fail the whole file, with a message that names the cause. */
export class UnreadableFile extends Error {}

/** The beginning of a file, decompressed. `text` is decoded, with LF line ends and no mark. */
export interface FileHead {
  name: string;
  bytes: Uint8Array;
  text: string;
  /** The first whole lines that are not blank. */
  lines: string[];
  /** `text` is the whole file. */
  complete: boolean;
}

/** Marks a file as one download of a feed, which takes the place of those before it. */
export interface Edition {
  series: string;
  time: number;
}

/** Where a file lies among others, which tells of its report. By default, that is its name. */
export interface Place {
  /** From the folder or the archive that was imported. */
  path: string;
  /** Tells apart two folders, or two archives, of one name. */
  scope: string;
  isArchive?: boolean;
}

/** A file's decompressed content. Each method reads it anew from the start. */
export interface FileContent {
  name: string;
  edition?: Edition;
  place?: Place;
  /** Set if the uploader named a source or an `article`, so that a list may be a new edition. */
  follows?: { article?: string };
  head: FileHead;
  /** Decoded text in pieces, for formats that can be large. */
  chunks(): AsyncIterable<string>;
  /** These two hold the whole file in memory, and refuse one over the document limit. */
  text(): Promise<string>;
  bytes(): Promise<Uint8Array>;
  /** A compressed file stopped short of its end. */
  endsEarly(): boolean;
}

/** What a source remembers of how to read its logs: what users said, and what files showed. */
export interface SourceReading extends LogSettings {
  /** Its resolver logs queries, and not only replies. */
  logsQueries?: boolean;
}

/** What an importer knows of a file besides its content. */
export interface Reading extends SourceReading {
  /** The time of the import. */
  now: number;
  /** When the file was last written to. */
  modified?: number;
}

interface ImporterBase {
  /** For `--format`. */
  name: string;
  label: string;
  /** One sentence on how to produce such a file, with any command in backticks. */
  howTo: string;
  /** Where its records go unless the user names a source. */
  source: { name: string; kind: SourceKind };
  /** Its times may name no zone, and are then read in the source's. */
  hasLocalTimes?: boolean;
  detect(head: FileHead): boolean;
  /** Throws if the whole file disproves what `detect` took from its head. */
  confirm?(file: FileContent): Promise<void>;
  /** What this file shows of how to read it and the source's later ones. */
  learn?(file: FileContent, reading: Reading): Promise<SourceReading>;
  /** For a format with several layouts, the importer of this file's. */
  fit?(head: FileHead): Importer;
}

/** Reads a log, a record a line. A log that has grown adds only its new lines. */
export interface LineImporter extends ImporterBase {
  reads: 'lines';
  /** Header lines are no entries, and are read again even where they were imported before. */
  isHeader?(line: string): boolean;
  /** Its lines are rows, and one that is cut inside its last column still reads. */
  hasColumns?: boolean;
  /** A line's meaning depends on those before it, so in a grown log the last known ones are read too. */
  spansLines?: boolean;
  /** Returns the reader of one file's lines. It never receives a blank one, and may peek at the next. */
  open(sink: Sink, head: FileHead, reading: Reading): (line: string, next?: string) => void;
  /** For logs of JSON objects, which people also save as one array. See `json-log.ts`. */
  openObjects?: (
    sink: Sink,
    head: FileHead,
    reading: Reading,
  ) => (object: Record<string, unknown>) => void;
}

/** One record of a file: a host of a scan, an element of an array, a row of a sheet. */
export interface Entry {
  /** Such as `host 3` or `row 12`. */
  position: string;
  /** By this, an entry of a log is recognised in another file. */
  text?: string;
  /** Sends the entry to the sink, or throws a `Rejection`. Not called if it was imported before. */
  read(): void;
}

/** Reads any other file as a series of entries. The same file must give the same series. */
export interface EntryImporter extends ImporterBase {
  reads: 'entries';
  entries(file: FileContent, sink: Sink, reading: Reading): AsyncIterable<Entry>;
}

/** Importers are pure: no database, network or clock. */
export type Importer = LineImporter | EntryImporter;
