import { createHash } from 'node:crypto';
import type {
  ContextReason,
  DatePrecision,
  IndicatorType,
  ProfileType,
  Tlp,
} from '#contract/terms/intel.ts';

/** A report, an event, a bundle, a list or a feed. It is sent before its indicators. */
export interface ArticleRecord {
  guid: string;
  /** When it was last modified. A higher version replaces the article; an equal one adds to it. */
  version: number;
  /** One download of a list that is followed. A higher version updates the article where it is. */
  isDownload?: boolean;
  /** A `feed` grows with each file. An `announced` event is known only from a feed's manifest. */
  kind: 'report' | 'list' | 'feed' | 'own' | 'announced';
  title: string;
  /** Markdown. */
  summary?: string;
  publisher?: string | null;
  /** Null if unknown. A month is given by its first day. */
  published: number | null;
  datePrecision?: DatePrecision;
  /** The same for the files of one report: its lists make one article, and its STIX is a copy. */
  report?: string | null;
  /** For a list or a report that has no id of its own. */
  file?: ArticleFile;
  tlp?: Tlp | null;
  tags?: string[];
  /** Where it was published, then what it cites. */
  references?: string[];
  cves?: string[];
  revoked?: boolean;
  /** The `ref` of each profile that it names. */
  mentions?: string[];
  /** Those of them to which all its indicators belong. */
  subjects?: string[];
}

export interface ArticleFile {
  name: string;
  /** The title that its folder or its name gives. */
  pathTitle: string | null;
  /** Among a report's files, the one with the highest rank gives the title. */
  titleRank: number;
}

/** Follows the indicators of a whole file that may be a new edition of an earlier list. */
export interface EditionRecord {
  /** Of the file's `ArticleRecord`. */
  guid: string;
  /** The file's name without its ending. */
  stem: string;
  /** The guid of the earlier list, if the uploader named it. */
  of: string | null;
}

export interface TypedValue {
  type: IndicatorType;
  value: string;
}

export interface IndicatorRecord extends TypedValue {
  article: Pick<ArticleRecord, 'guid' | 'version' | 'isDownload'>;
  /** Why the article only names it. Without this, it is accused. */
  context?: ContextReason | null;
  /** The heading under which it stands. */
  heading?: string | null;
  /** Its sentence, or what its row says of it. */
  note?: string | null;
  tags?: string[];
  link?: string | null;
  firstSeen?: number | null;
  lastSeen?: number | null;
  /** When a feed fetched the file that lists it. */
  listedAt?: number;
  validUntil?: number | null;
  revoked?: boolean;
  tlp?: Tlp | null;
  /** Its publisher's id, under which a later file may revoke it or move its expiry. */
  identity?: { ref: string; modified: number; inCollection?: boolean };
  /** The profiles to which it belongs, besides the article's subjects. */
  subjects?: string[];
  /** Hashes of the files that it served. */
  samples?: string[];
}

/** What one publisher says about an actor or a piece of software. */
export interface ProfileRecord {
  /** The publisher's UUID where there is one, since MISP and ATT&CK share theirs. */
  ref: string;
  type: ProfileType;
  name: string;
  /** Two entries of one catalogue are two things. Null for a passing mention, such as a tag. */
  catalogue: string | null;
  modified?: number;
  aliases?: string[];
  description?: string;
  /** Two-letter codes. */
  countries?: string[];
  tags?: string[];
  references?: string[];
  revoked?: boolean;
}

export interface RelationRecord {
  from: string;
  to: string;
  kind: 'uses' | 'attributed-to' | 'variant-of';
  modified?: number;
  revoked?: boolean;
}

export type WarningRole =
  | 'dynamic-dns'
  | 'sinkhole'
  | 'parking'
  | 'popular'
  | 'resolver'
  | 'platform'
  | 'benign';

export interface WarningListRecord {
  name: string;
  version: number;
  description: string;
  role: WarningRole;
}

export interface WarningEntryRecord {
  list: Pick<WarningListRecord, 'name' | 'version'>;
  value: string;
  /** `beneath` takes in subdomains; `substring` is any value that contains this text. */
  match: 'exact' | 'beneath' | 'substring';
}

declare module '#server/records/sink.ts' {
  interface ReferenceRecords {
    article: ArticleRecord;
    indicator: IndicatorRecord;
    edition: EditionRecord;
    /** Follows the indicators of a whole download. What only earlier ones listed then goes. */
    downloadEnd: Pick<ArticleRecord, 'guid' | 'version'>;
    profile: ProfileRecord;
    relation: RelationRecord;
    warningList: WarningListRecord;
    warningEntry: WarningEntryRecord;
  }
}

/** A UUID that depends only on the text, for an article whose file gives it none. */
export function guidOf(text: string): string {
  const hex = createHash('sha256').update(text).digest('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

/** The author's word that a value is harmless, which the bare lists beside a report lack. */
export const CLEARING_REASONS: readonly ContextReason[] = ['legitimate', 'service'];

/** Where an article names a value twice, the heavier mention decides its role. */
export function weightOfRole(context: ContextReason | null | undefined): number {
  if (!context) return 1;
  return CLEARING_REASONS.includes(context) ? 2 : 0;
}

/** A profile of which a file gives little more than the name. */
export function mentionOf(type: ProfileType, name: string): ProfileRecord {
  return { ref: `${type}:${name.toLowerCase()}`, type, name, catalogue: null };
}

/** The catalogues that are made from ATT&CK write `Cobalt Strike - S0154`. */
export function splitAttackId(written: string): { name: string; attackId?: string } {
  const [, name = written, attackId] = /^(.+) - ([GS]\d{4})$/.exec(written) ?? [];
  return { name, attackId };
}

/** `APT 29`, `apt-29` and `APT29` are one name. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '') || name;
}

/** A `ref` that leads to whichever profile has this name, imported before or after. */
export function refByName(type: ProfileType, name: string): string {
  return `named ${type === 'actor' ? 'actor' : 'software'}:${plainName(name)}`;
}

/** Indicators belong to the actors that an article names, or else to its only piece of software. */
export function subjectsAmong(named: Pick<ProfileRecord, 'ref' | 'type'>[]): string[] {
  const actors = named.filter(({ type }) => type === 'actor');
  const subjects = actors.length > 0 || named.length > 1 ? actors : named;
  return subjects.map(({ ref }) => ref);
}
