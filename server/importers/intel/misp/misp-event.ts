import {
  type ContextReason,
  findTlp,
  INDICATOR_TYPES,
  roleTag,
  strictestTlp,
  type Tlp,
  typeTag,
  VALUE_ROLES,
} from '#contract/terms/intel.ts';
import { readTime } from '#contract/time.ts';
import type { Entry } from '#server/importers/importer.ts';
import {
  cvesIn,
  readIndicator,
  requireIndicators,
  webLinks,
} from '#server/importers/intel/indicator-values.ts';
import { asObject, asObjects, asText, asWord, type JsonObject } from '#server/lib/json.ts';
import {
  type ArticleRecord,
  guidOf,
  type ProfileRecord,
  splitAttackId,
  subjectsAmong,
} from '#server/records/intel.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { attributeParts } from './misp-attributes.ts';
import { clusterProfile, typeOfGalaxy } from './misp-galaxy.ts';

const GALAXY_TAG = /^misp-galaxy:([^=]+)="(.+)"$/;
const OWN_TAGS = [...VALUE_ROLES.map(roleTag), ...INDICATOR_TYPES.map(typeTag)];

interface Labels {
  tags: string[];
  tlp: Tlp | null;
  profiles: ProfileRecord[];
}

const isSet = (flag: unknown): boolean => flag === true || flag === 1 || flag === '1';

/** Old exports put the galaxy's UUID on every cluster; only newer ones give both. */
function clusterUuid(cluster: JsonObject): string | null {
  const isOwn = cluster.collection_uuid && cluster.collection_uuid !== cluster.uuid;
  return isOwn ? asText(cluster.uuid) : null;
}

/** What the tags and galaxies of an event or an attribute say. */
function labelsOf(holder: JsonObject): Labels {
  const names = asObjects(holder.Tag).flatMap(({ name }) => asText(name)?.trim() ?? []);
  const clusters = asObjects(holder.Galaxy).flatMap((galaxy) => asObjects(galaxy.GalaxyCluster));
  const labels: Labels = { tags: [], tlp: strictestTlp(names.map(findTlp)), profiles: [] };

  for (const name of names.filter((each) => !findTlp(each))) {
    const [, galaxy = '', value] = GALAXY_TAG.exec(name) ?? [];
    labels.tags.push(splitAttackId(value ?? name).name);
    const isDescribed = clusters.some((each) => each.tag_name === name || each.value === value);
    if (value && !isDescribed) clusters.push({ type: galaxy, value });
  }
  for (const cluster of clusters) {
    const type = typeOfGalaxy(asWord(cluster.type));
    if (!type || !asText(cluster.value)?.trim()) continue;
    const profile = clusterProfile(type, cluster);
    labels.profiles.push({ ...profile, ref: clusterUuid(cluster) ?? profile.ref });
  }
  return labels;
}

/** A `url` object takes its URL apart, and MISP flags the parts for detection by default. */
function isPartOfUrl({ type, object_relation }: JsonObject, object: JsonObject): boolean {
  const isHost = type === 'domain' || type === 'hostname' || object_relation === 'host';
  if (!isHost || object.name !== 'url') return false;
  return asObjects(object.Attribute).some((attribute) => attribute.type === 'url');
}

function attributesOf(event: JsonObject): JsonObject[] {
  const inObjects = asObjects(event.Object).flatMap((object) =>
    asObjects(object.Attribute).map((attribute) => ({
      ...attribute,
      isPartOfUrl: isPartOfUrl(attribute, object),
      deleted: isSet(object.deleted) || attribute.deleted,
      comment: asText(attribute.comment) ?? object.comment,
      first_seen: attribute.first_seen ?? object.first_seen,
      last_seen: attribute.last_seen ?? object.last_seen,
    })),
  );
  return [...asObjects(event.Attribute), ...inObjects];
}

function isReference({ type, category, to_ids }: JsonObject): boolean {
  return type === 'link' || (type === 'url' && category === 'External analysis' && !isSet(to_ids));
}

function isAnalysis({ type, category }: JsonObject): boolean {
  return (type === 'comment' || type === 'text') && category === 'External analysis';
}

function toArticle(event: JsonObject, attributes: JsonObject[], labels: Labels): ArticleRecord {
  const title = asText(event.info) ?? 'Untitled event';
  const valuesOf = (wanted: (attribute: JsonObject) => boolean): string[] =>
    attributes.flatMap(
      (each) => (!isSet(each.deleted) && wanted(each) && asText(each.value)) || [],
    );
  const reports = asObjects(event.EventReport).filter(({ deleted }) => !isSet(deleted));
  const texts = [...valuesOf(isAnalysis), ...reports.flatMap((each) => asText(each.content) ?? [])];
  const flaws = valuesOf(({ type }) => type === 'vulnerability');
  return {
    guid: asText(event.uuid)?.toLowerCase() ?? guidOf(`${title} ${asWord(event.date)}`),
    version: readTime(event.timestamp) ?? 0,
    kind: 'report',
    title,
    summary: texts.join('\n\n'),
    publisher: asText(asObject(event.Orgc ?? event.Org).name),
    published: readTime(event.date) ?? readTime(event.timestamp),
    tlp: labels.tlp,
    tags: labels.tags,
    references: webLinks(valuesOf(isReference)),
    cves: cvesIn([title, ...texts, ...flaws].join(' ')),
    mentions: labels.profiles.map(({ ref }) => ref),
    subjects: subjectsAmong(labels.profiles),
  };
}

/** Whole published reports leave `to_ids` off, so it counts only in an event that uses it. */
function contextOf(
  attribute: JsonObject,
  tags: string[],
  usesFlags: boolean,
): ContextReason | null {
  if (tags.includes(roleTag('indicator'))) return null;
  if (attribute.isPartOfUrl) return 'url-part';
  const isUnflagged = usesFlags && attribute.to_ids !== undefined && !isSet(attribute.to_ids);
  return isUnflagged || tags.includes(roleTag('context')) ? 'unflagged' : null;
}

function readAttribute(
  attribute: JsonObject,
  event: ArticleRecord,
  usesFlags: boolean,
  sink: Sink,
): void {
  const [type, value] = [asText(attribute.type)?.trim().toLowerCase(), asText(attribute.value)];
  if (!type || !value) throw new Rejection('an attribute needs a type and a value');
  if (isReference(attribute) || isAnalysis(attribute) || type === 'vulnerability') return;

  const { values, context } = attributeParts(type, value);
  if (values.length === 0) return sink.skip(`unsupported attribute type: ${type.slice(0, 40)}`);
  if (type === 'uri' && !readIndicator(value)) return sink.skip('uri without a host');

  const { tags, tlp, profiles } = labelsOf(attribute);
  const named = tags.length > 0 && INDICATOR_TYPES.find((each) => tags.includes(typeTag(each)));
  const found = values.flatMap((each) => requireIndicators(each.text, named || each.type));
  for (const profile of profiles) sink.reference('profile', profile);
  for (const indicator of found) {
    sink.reference('indicator', {
      type: indicator.type,
      value: indicator.value,
      article: { guid: event.guid, version: event.version },
      context: indicator.context ?? contextOf(attribute, tags, usesFlags),
      note: [asText(attribute.comment), ...context].filter(Boolean).join('; '),
      tags: tags.filter((tag) => !OWN_TAGS.includes(tag)),
      tlp,
      firstSeen: readTime(attribute.first_seen),
      lastSeen: readTime(attribute.last_seen),
      revoked: isSet(attribute.deleted),
      subjects: profiles.map(({ ref }) => ref),
    });
  }
}

/** An event's entries: the event itself, then each attribute, those inside objects included. */
export function* eventEntries(
  event: JsonObject,
  position: string,
  sink: Sink,
  report: string | null = null,
): Iterable<Entry> {
  const attributes = attributesOf(event);
  const usesFlags = attributes.some(({ to_ids }) => isSet(to_ids));
  const labels = labelsOf(event);
  const article = { ...toArticle(event, attributes, labels), report };
  yield {
    position,
    read() {
      for (const profile of labels.profiles) sink.reference('profile', profile);
      sink.reference('article', article);
    },
  };
  for (const [index, attribute] of attributes.entries()) {
    const read = (): void => readAttribute(attribute, article, usesFlags, sink);
    yield { position: `${position}, attribute ${index + 1}`, read };
  }
}
