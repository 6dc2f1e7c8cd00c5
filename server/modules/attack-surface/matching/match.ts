import { familiesIn } from '#server/records/products/operating-systems.ts';
import type {
  AffectedProduct,
  Applicability,
  Configuration,
  VersionRange,
  VersionStatement,
} from '#server/records/vulnerabilities.ts';
import {
  coversVersion,
  describeUnseen,
  holds,
  type Host,
  isPlainList,
  productOf,
} from './configurations.ts';
import { isSameProduct, type Product } from './products.ts';
import { runsOn } from './systems.ts';
import { compareVersions, describeRange, isInRange } from './versions.ts';

/** One way in which a CVE covers a version of a product. */
export interface Match {
  range: string;
  /** The first version past the range, where the record names one. */
  fixedIn: string | null;
  /** The last version in the range, where it names that instead. */
  lastAffected?: string;
  note: string | null;
  /** What else has to be true of the asset. */
  condition: Configuration | null;
  /** It applies only on one of these. */
  platforms?: string[];
}

const EVERY_VERSION = 'The record names no versions, so it may have been fixed since.';

export function withNote(match: Match, note: string | null): Match {
  return note ? { ...match, note: `${match.note ?? ''} ${note}`.trim() } : match;
}

function toMatch(range: VersionRange, note: string | null = null): Match {
  const isUnbounded = Object.keys(range).length === 0;
  return {
    range: describeRange(range),
    fixedIn: range.below ?? null,
    lastAffected: range.atMost ?? range.exactly,
    note: note ?? (isUnbounded ? EVERY_VERSION : null),
    condition: null,
  };
}

function matchConfiguration(
  configuration: Configuration,
  product: Product,
  version: string,
): Match[] {
  const condition = isPlainList(configuration) ? null : configuration;
  return configuration.nodes.flatMap((node) => {
    const isNegated = node.negate !== configuration.negate;
    const own = node.matches.filter(
      (match) => match.vulnerable && isSameProduct(productOf(match), product),
    );
    const covering = own.filter((match) => coversVersion(match, version));
    if (!isNegated) {
      return covering.map(({ range, platform }) => ({
        ...toMatch(range ?? {}),
        condition,
        ...(platform && { platforms: [platform] }),
      }));
    }

    // Beside another node, a negated one only carves an exception out of that.
    if (covering.length > 0 || own.length === 0 || configuration.nodes.length > 1) return [];
    const exceptions = own.map(({ range }) => describeRange(range ?? {})).join('; ');
    return { range: `all but ${exceptions}`, fixedIn: null, note: null, condition: null };
  });
}

function matchStatement(statement: VersionStatement, version: string): Match[] {
  const changes = (statement.changes ?? []).toSorted((a, b) => compareVersions(a.at, b.at));
  const reached = changes.findLast(({ at }) => compareVersions(at, version) <= 0);
  if (!(reached ?? statement).affected) return [];
  const fix = changes.find(({ at, affected }) => !affected && compareVersions(at, version) > 0);
  const start = statement.range.atLeast;
  return [toMatch(fix ? { atLeast: reached?.at ?? start, below: fix.at } : statement.range)];
}

function matchDefault({ versions, affectedByDefault }: AffectedProduct, version: string): Match[] {
  if (!affectedByDefault || versions.length === 0) return [];
  // Authors who list only affected ranges do not mean that the fixed versions are affected too.
  const isOlderThanAll = versions.every(({ range }) => {
    const start = range.atLeast ?? range.exactly;
    return start !== undefined && compareVersions(version, start) < 0;
  });
  if (!isOlderThanAll && versions.every(({ affected }) => affected)) return [];
  const note = 'This version is not listed, and the record counts unlisted versions as affected.';
  return [{ range: 'unlisted versions', fixedIn: null, note, condition: null }];
}

function matchAffected(entry: AffectedProduct, version: string, useDefault: boolean): Match[] {
  const statement = entry.versions.find(({ range }) => isInRange(version, range));
  if (!statement && !useDefault) return [];
  const matches = statement ? matchStatement(statement, version) : matchDefault(entry, version);
  const { platforms } = entry;
  return platforms.length === 0 ? matches : matches.map((match) => ({ ...match, platforms }));
}

/** Where the authors name platforms throughout, those hold for ranges that others repeat without. */
function withAuthorsPlatforms(matches: Match[], entries: readonly AffectedProduct[]): Match[] {
  const own = entries.filter(({ isAdded }) => !isAdded);
  const namesSystems = ({ platforms }: AffectedProduct): boolean =>
    platforms.length > 0 && platforms.every((each) => familiesIn(each).length > 0);
  if (own.length === 0 || !own.every(namesSystems)) return matches;
  const platforms = [...new Set(own.flatMap((entry) => entry.platforms))];
  return matches.map((match) => (match.condition ? match : { platforms, ...match }));
}

/** Every way in which a CVE covers this version, by NVD's configurations and its own ranges. */
export function matchVersion(cve: Applicability, product: Product, version: string): Match[] {
  const configured = cve.configurations.flatMap((each) =>
    matchConfiguration(each, product, version),
  );
  const entries = cve.affected.filter((entry) => isSameProduct(productOf(entry), product));
  // NVD has looked at platforms, and the plainer range of the authors must not undo that.
  if (configured.length > 0) return withAuthorsPlatforms(configured, entries);

  const isAnalysed = cve.configurations.some(({ nodes }) =>
    nodes.some(({ matches }) => matches.some((match) => isSameProduct(productOf(match), product))),
  );
  const useDefault = (entry: AffectedProduct): boolean => !isAnalysed && entry === entries[0];
  const stated = entries.flatMap((entry) => matchAffected(entry, version, useDefault(entry)));
  return withAuthorsPlatforms(stated, entries);
}

/** The best of the matches, given all that the asset runs. Null if that rules each of them out. */
export function settle(matches: readonly Match[], host: Host): Match | null {
  let unsure: Match | null = null;
  for (const match of matches) {
    const { condition, platforms } = match;
    const isOnPlatform = platforms ? runsOn(platforms, host.systems) : true;
    const isMet = condition ? holds(condition, host) : true;
    if (isOnPlatform === false || isMet === false) continue;
    if (isOnPlatform && isMet) return match;
    unsure ??= withNote(
      match,
      condition && !isMet
        ? describeUnseen(condition, host)
        : `Applies only on ${platforms?.join(' or ')}, which cannot be seen from here.`,
    );
  }
  return unsure;
}

export interface NamedProduct {
  vendor: string | null;
  product: string;
  /** Empty if the record gives no versions for it. */
  ranges: string[];
  /** Versions that the record calls affected, in words that could not be read. */
  unreadable: string[];
}

/** The products that a CVE calls vulnerable, as its record spells them. */
export function namedProducts(cve: Applicability): NamedProduct[] {
  const matches = cve.configurations.flatMap(({ nodes }) => nodes.flatMap((node) => node.matches));
  const configured = matches
    .filter(({ vulnerable }) => vulnerable)
    .map(({ vendor, product, range, update }) => {
      const suffix = update && update !== '-' ? ` ${update.replaceAll('_', ' ')}` : '';
      return {
        vendor,
        product,
        ranges: range ? [describeRange(range) + suffix] : [],
        unreadable: [],
      };
    });
  const stated = cve.affected.map(
    ({ vendor, product, versions, affectedByDefault, unreadable = [] }) => {
      const ranges = versions
        .filter(({ affected }) => affected)
        .map(({ range }) => describeRange(range));
      const isByDefault = affectedByDefault && versions.length > 0 && ranges.length === 0;
      return { vendor, product, ranges: isByDefault ? ['unlisted versions'] : ranges, unreadable };
    },
  );
  return [...configured, ...stated];
}
