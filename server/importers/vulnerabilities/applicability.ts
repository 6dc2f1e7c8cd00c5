import { asObjects, asText, asTexts, type JsonObject } from '#server/lib/json.ts';
import { readCpe } from '#server/records/products/cpe.ts';
import { familiesIn } from '#server/records/products/operating-systems.ts';
import type {
  AffectedProduct,
  Configuration,
  CpeMatch,
  VersionRange,
  VersionStatement,
} from '#server/records/vulnerabilities.ts';
import { areEnds, readBounds, readVersionText } from './version-text.ts';

/** The place of `target_sw` in a CPE name of the 2.3 form. */
const TARGET_SOFTWARE = 10;

const BOUND_FIELDS = [
  ['versionStartIncluding', 'atLeast'],
  ['versionStartExcluding', 'above'],
  ['versionEndIncluding', 'atMost'],
  ['versionEndExcluding', 'below'],
] as const;

/** These number a commit or a distribution's package, which no banner shows. */
const FOREIGN_VERSION_TYPES = new Set(['git', 'rpm', 'original_commit_for_fix']);
const MAX_QUOTED_LENGTH = 200;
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
  const target = asText(match.criteria)?.split(':')[TARGET_SOFTWARE] ?? '*';
  const isBounded = Object.keys(range).length > 0;
  if (cpe.version && !isBounded) range.exactly = cpe.version;
  return [
    {
      vulnerable: match.vulnerable !== false,
      vendor: cpe.vendor,
      product: cpe.product,
      range: range.exactly === '-' ? null : range,
      ...(cpe.update && { update: cpe.update }),
      ...(target.length > 1 && familiesIn(target).length > 0 && { platform: target }),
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

/** Authors repeat the product's name in its versions: "Apache HTTP Server 2.4*". */
function withoutNames(text: string, names: ReadonlySet<string>): string {
  const words = text.trim().split(/\s+/);
  const start = words.findIndex((word) => /^\d/.test(word) || !names.has(word.toLowerCase()));
  // A branch may come before the version: "2.4 2.4.49".
  const rest = start < 0 ? '' : words.slice(start).join(' ');
  return rest.replace(/^(\d[\d.]*) (?=\1\.\d)/, '');
}

function readVersions(product: JsonObject): Pick<AffectedProduct, 'versions' | 'unreadable'> {
  const names = [product.vendor, product.product, product.packageName].map(asText).join(' ');
  const words = new Set(names.toLowerCase().split(/\s+/));
  const versions: VersionStatement[] = [];
  const unreadable = new Set<string>();

  for (const entry of asObjects(product.versions)) {
    if (FOREIGN_VERSION_TYPES.has(asText(entry.versionType) ?? '')) continue;
    if (entry.status === 'unknown') continue;
    const affected = entry.status === 'affected';
    const changes = asObjects(entry.changes).flatMap((change) => {
      const at = asText(change.at);
      return at ? { at, affected: change.status === 'affected' } : [];
    });

    const written = asText(entry.version) ?? '';
    const start = withoutNames(written, words);
    const below = asText(entry.lessThan);
    const end = below ?? asText(entry.lessThanOrEqual);
    const ranges =
      end === null
        ? readVersionText(start)
        : [readBounds(start, withoutNames(end, words), below === null)];

    for (const range of ranges) {
      const previous = versions.at(-1);
      if (range === null) {
        const text = end === null ? written : `${written} ${below ? 'before' : 'through'} ${end}`;
        if (affected) unreadable.add(text.trim().slice(0, MAX_QUOTED_LENGTH));
      } else if (
        previous?.affected === affected &&
        !previous.changes &&
        areEnds(previous.range, range)
      ) {
        // Converted records give the two ends of a range as two entries.
        Object.assign(previous.range, range);
      } else {
        versions.push({ range, affected, ...(changes.length > 0 && { changes }) });
      }
    }
  }
  return { versions, ...(unreadable.size > 0 && { unreadable: [...unreadable] }) };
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
      ...readVersions(entry),
      affectedByDefault: entry.defaultStatus === 'affected',
    };
  });
}
