import { findTlp, INDICATOR_TYPES } from '#contract/terms/intel.ts';
import { readTime } from '#contract/time.ts';
import type { Entry, EntryImporter, FileContent, FileHead } from '#server/importers/importer.ts';
import { readPath, reportOfCopy, stemOf } from '#server/importers/intel/describe/from-path.ts';
import {
  readIndicator,
  type ReadValue,
  requireIndicators,
} from '#server/importers/intel/indicator-values.ts';
import { explainTooWide } from '#server/importers/intel/ranges.ts';
import { jsonEntries } from '#server/importers/json-entries.ts';
import { isJson } from '#server/importers/json.ts';
import { asObject, asText, asTexts, asWord, type JsonObject } from '#server/lib/json.ts';
import { guidOf, type IndicatorRecord } from '#server/records/intel.ts';
import { Rejection, type Sink } from '#server/records/sink.ts';
import { BundleIndex, COLLECTION_TYPE } from './stix-bundle.ts';
import { isProfileId, linksOf, modifiedAt, toProfile, toRelation } from './stix-objects.ts';
import { type PatternParts, readPattern, typeOfPath } from './stix-pattern.ts';

const STIX_ID = /"id"\s*:\s*"[a-z][a-z0-9-]+--[0-9a-f]{8}-/i;
/** The first reading took what these have to give. */
const CONTEXT_TYPES = new Set([
  'report',
  'grouping',
  'identity',
  'campaign',
  'vulnerability',
  'marking-definition',
  'extension-definition',
]);

function isStix(head: FileHead): boolean {
  if (!isJson(head) || !/"type"\s*:/.test(head.text)) return false;
  return STIX_ID.test(head.text) && /"(?:objects|spec_version|created)"\s*:/.test(head.text);
}

/** The values of a bare observable, such as `{"type": "domain-name", "value": ...}`. */
function observedValues(object: JsonObject): PatternParts['values'] {
  const hashes = Object.entries(asObject(object.hashes));
  const fields = [
    ...Object.entries(object),
    ...hashes.map(([algorithm, hash]) => [`hashes.${algorithm}`, hash] as const),
  ];
  return fields.flatMap(([field, value]) => {
    const [type, text] = [typeOfPath(`${asWord(object.type)}:${field}`), asText(value)];
    return type && text ? { type, text } : [];
  });
}

type Observed = Pick<PatternParts, 'values'> & Partial<PatternParts>;

function patternOf(indicator: JsonObject, sink: Sink): Observed {
  const language = asText(indicator.pattern_type) ?? 'stix';
  if (language !== 'stix') {
    sink.skip(`unsupported pattern language: ${language.slice(0, 40)}`);
    return { values: [] };
  }
  const { values, unsupported, ports } = readPattern(asText(indicator.pattern) ?? '');
  if (values.length + unsupported.length === 0) throw new Rejection('the pattern cannot be read');
  for (const comparison of unsupported) sink.skip(`unsupported pattern: ${comparison}`);
  return { values, ports };
}

function detailsOf(object: JsonObject, index: BundleIndex): Partial<IndicatorRecord> {
  const { subjects, campaigns } = index.targetsOf(asWord(object.id));
  const labels = asTexts(object.labels).filter((label) => !findTlp(label));
  if (asTexts(object.indicator_types).includes('benign')) labels.push('benign');
  return {
    note: asText(
      object.description ?? object.x_opencti_description ?? object.x_spoor_note ?? object.name,
    ),
    tags: [...labels.filter((label) => label !== 'malicious-activity'), ...campaigns],
    link: linksOf(object)[0],
    firstSeen: readTime(object.valid_from),
    validUntil: readTime(object.valid_until),
    revoked: object.revoked === true,
    tlp: index.collection ? index.inheritedTlpOf(object) : index.tlpOf(object),
    identity: {
      ref: asWord(object.id),
      modified: modifiedAt(object),
      inCollection: index.collection !== null && object.type === 'indicator',
    },
    subjects,
  };
}

/** A pattern that asks for a URL and for its host accuses only the URL. */
function markUrlHosts(values: ReadValue[]): void {
  const urls = values.filter(({ type }) => type === 'url');
  const hosts = urls.map(({ value }) => new URL(value).hostname);
  for (const each of values) if (hosts.includes(each.value)) each.context ??= 'url-part';
}

function objectReader(file: FileContent, sink: Sink, index: BundleIndex) {
  const bundle = index.collection?.guid ?? guidOf(file.head.text);
  const path = readPath(file);
  const loose = index.collection ?? {
    ...index.looseArticle(bundle, path.title, stemOf(path.name)),
    report: reportOfCopy(file),
  };
  let looseIsSent = false;

  function sendLoose(): void {
    if (!looseIsSent) sink.reference('article', loose);
    looseIsSent = true;
  }

  function send(object: JsonObject, { values, ports = [] }: Observed, isContext = false): void {
    if (values.length === 0) return;
    // STIX has no word for a WHOIS e-mail or a PDB path, so Spoor's own exports name the type.
    const named = INDICATOR_TYPES.find((type) => type === object.x_spoor_type);
    const found = values.flatMap(({ text, type }) => {
      if (values.length === 1) return requireIndicators(text, named ?? type);
      const indicator = readIndicator(text, type);
      const fault = indicator ? explainTooWide(indicator) : `a pattern holds an invalid ${type}`;
      if (fault) sink.skip(fault);
      return indicator && !fault ? indicator : [];
    });
    if (/\sAND\s/.test(asWord(object.pattern))) markUrlHosts(found);
    // In a collection, a report's next version may come without its indicators.
    const articles = index.collection ? [] : index.articlesOf(asWord(object.id));
    const isLoose = articles.length === 0;
    if (isLoose) articles.push({ guid: loose.guid, version: loose.version });
    const details = detailsOf(object, index);
    if (ports.length > 0) {
      const port = `port ${[...new Set(ports)].join(' or ')}`;
      details.note = details.note ? `${details.note}; ${port}` : port;
    }
    if (isContext) details.context = 'unflagged';
    for (const article of articles) {
      for (const each of found) {
        sink.reference('indicator', Object.assign({ article }, details, each));
      }
    }

    // Last, so that rejected indicators leave no empty article.
    if (isLoose) sendLoose();
  }

  return (object: JsonObject): void => {
    const [id, type] = [asText(object.id), asText(object.type)];
    if (!id || !type) throw new Rejection('a STIX object needs a type and an id');
    if (type === 'indicator') return send(object, patternOf(object, sink));
    if (type === 'relationship') {
      const relation = toRelation(object);
      return relation ? sink.reference('relation', relation) : undefined;
    }
    if (isProfileId(id)) {
      const profile = toProfile(object, bundle);
      if (!profile) throw new Rejection(`the ${type} has no name`);
      return sink.reference('profile', profile);
    }
    // A page with nothing else to store must not fail its feed.
    if (type === COLLECTION_TYPE) return sendLoose();
    if (CONTEXT_TYPES.has(type)) return;

    const values = observedValues(object);
    if (values.length === 0) return sink.skip(`unsupported STIX object: ${type.slice(0, 40)}`);
    // One page cannot tell whether the collection has indicators.
    if (index.collection) return send(object, { values }, true);
    // Beside indicators, observables repeat them or are their context, such as a victim's address.
    const isContext = index.hasIndicators || object.x_spoor_role === 'context';
    if (isContext && index.isOutsideReports(id)) {
      return sink.skip(`observable that no report names: ${type}`);
    }
    send(object, { values }, isContext);
  };
}

async function* entries(file: FileContent, sink: Sink): AsyncIterable<Entry> {
  const under = /"objects"\s*:\s*\[/.test(file.head.text) ? ['objects'] : [];
  const index = new BundleIndex();
  for await (const entry of jsonEntries(file, sink, (object) => index.learn(object), under)) {
    try {
      entry.read();
    } catch (error) {
      // The second reading reports it.
      if (!(error instanceof Rejection)) throw error;
    }
  }

  const read = objectReader(file, sink, index);
  let unsent = index.allArticles();
  if (unsent[0] && unsent.length === 1) unsent[0].report = reportOfCopy(file);
  const readAfterArticles = (object: JsonObject): void => {
    for (const article of unsent) sink.reference('article', article);
    unsent = [];
    read(object);
  };
  yield* jsonEntries(file, sink, readAfterArticles, under);
}

export const attack: EntryImporter = {
  name: 'attack',
  label: 'MITRE ATT&CK',
  howTo: 'Download enterprise-attack.json, or single objects, from MITRE’s ATT&CK STIX data.',
  source: { name: 'attack', kind: 'feed' },
  reads: 'entries',
  detect: (head) =>
    isStix(head) && /"x_mitre_/.test(head.text) && !/"(?:indicator|report)--/.test(head.text),
  entries,
};

export const stix: EntryImporter = {
  name: 'stix',
  label: 'STIX 2.0 and 2.1',
  howTo: 'Export a bundle from your platform, or save a page of a TAXII collection.',
  source: { name: 'stix', kind: 'feed' },
  reads: 'entries',
  detect: isStix,
  entries,
};
