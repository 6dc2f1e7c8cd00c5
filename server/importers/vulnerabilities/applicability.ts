import { asObjects, asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import { readCpe } from '#server/records/cpe.ts';
import type {
  AffectedProduct,
  Configuration,
  CpeMatch,
  VersionRange,
  VersionStatement,
} from '#server/records/vulnerabilities.ts';
import { readBounds, readVersionText } from './version-text.ts';

const BOUND_FIELDS = [
  ['versionStartIncluding', 'atLeast'],
  ['versionStartExcluding', 'above'],
  ['versionEndIncluding', 'atMost'],
  ['versionEndExcluding', 'below'],
] as const;

/** These number a commit or a distribution's package, which no banner shows. */
const FOREIGN_VERSION_TYPES = new Set(['git', 'rpm', 'original_commit_for_fix']);
const NO_NAME = /^(?:n\/a|unknown|unspecified|-)$/i;

function readLogic(group: JsonObject): Pick<Configuration, 'operator' | 'negate'> {
  return { operator: group.operator === 'AND' ? 'AND' : 'OR', negate: group.negate === true };
}

function readCpeMatch(match: JsonObject): CpeMatch[] {
  const cpe = readCpe(asText(match.criteria) ?? '');
  if (!cpe) return [];
  const range: VersionRange = {};
  for (const [field, bound] of BOUND_FIELDS) {
    const version = asText(match[field]);
    if (version) range[bound] = version;
  }
  const isBounded = Object.keys(range).length > 0;
  if (cpe.version && !isBounded) range.exactly = cpe.version;
  return [
    {
      vulnerable: match.vulnerable !== false,
      vendor: cpe.vendor,
      product: cpe.product,
      range: range.exactly === '-' ? null : range,
      ...(cpe.update && { update: cpe.update }),
    },
  ];
}

/** NVD's `configurations`, which CVE JSON 5 has as `cpeApplicability`. */
export function readConfigurations(value: unknown): Configuration[] {
  return asObjects(value).map((configuration) => ({
    ...readLogic(configuration),
    nodes: asObjects(configuration.nodes).map((node) => ({
      ...readLogic(node),
      matches: asObjects(node.cpeMatch).flatMap(readCpeMatch),
    })),
  }));
}

function readRanges(entry: JsonObject): VersionRange[] {
  const version = asText(entry.version);
  const below = asText(entry.lessThan);
  const end = below ?? asText(entry.lessThanOrEqual);
  if (end === null) return readVersionText(version ?? '');
  const range = readBounds(version, end, below === null);
  return range ? [range] : [];
}

function readStatements(entry: JsonObject): VersionStatement[] {
  if (FOREIGN_VERSION_TYPES.has(asText(entry.versionType) ?? '')) return [];
  if (entry.status === 'unknown') return [];
  const changes = asObjects(entry.changes).flatMap((change) => {
    const at = asText(change.at);
    return at ? { at, affected: change.status === 'affected' } : [];
  });
  return readRanges(entry).map((range) => ({
    range,
    affected: entry.status === 'affected',
    ...(changes.length > 0 && { changes }),
  }));
}

function readName(value: unknown): string | null {
  const name = asText(value)?.trim();
  return name && !NO_NAME.test(name) ? name : null;
}

/** The `affected` list of CVE JSON 5, which NVD repeats. */
export function readAffected(value: unknown): AffectedProduct[] {
  return asObjects(value).flatMap((entry) => {
    const cpe = readCpe(asTexts(entry.cpes)[0] ?? '');
    const product = cpe?.product ?? readName(entry.product) ?? readName(entry.packageName);
    if (!product) return [];
    return {
      vendor: cpe?.vendor ?? readName(entry.vendor),
      product,
      platforms: asTexts(entry.platforms).filter((name) => !/^(?:all|unknown)$/i.test(name)),
      versions: asObjects(entry.versions).flatMap(readStatements),
      affectedByDefault: entry.defaultStatus === 'affected',
    };
  });
}
