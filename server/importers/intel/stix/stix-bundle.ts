import { findTlp, strictestTlp, type Tlp } from '#contract/terms/intel.ts';
import { readTime } from '#contract/time.ts';
import { cvesIn } from '#server/importers/intel/indicator-values.ts';
import { asObject, asText, asTexts, asWord, type JsonObject } from '#server/lib/json.ts';
import { type ArticleRecord, guidOf, splitAttackId, subjectsAmong } from '#server/records/intel.ts';
import { isProfileId, linksOf, modifiedAt, uuidOf } from './stix-objects.ts';

/** The markings that the standard defines, which a bundle may use without including them. */
const STANDARD_TLP: Record<string, Tlp> = {
  '613f2e26-407d-48c7-9eca-b8e91df99dc9': 'clear',
  '34098fce-860f-48ae-8e50-ebd3cc5e41da': 'green',
  'f88d31f6-486f-44da-b317-01333bde0b82': 'amber',
  '5e57c739-391a-4eb3-b6be-7d15ca92d5ed': 'red',
  '94868c89-83c2-464b-929b-a1a8aa3c8487': 'clear',
  'bab4a63c-aed9-4cf5-a766-dfca5abac2bb': 'green',
  '55d920b0-5e8b-4f79-9ee9-91f868d9b421': 'amber',
  '939a9414-2ddd-4d32-a0cd-375ea402b003': 'amber+strict',
  'e828b379-4e03-4974-9ac4-e53a884c97c1': 'red',
};
/** The TAXII feed puts an object of this type, with the feed's name, at the head of each page. */
export const COLLECTION_TYPE = 'x-spoor-collection';
const NAMED_TYPES = new Set(['identity', 'vulnerability', 'campaign']);

export function isStandardMarking(id: string): boolean {
  return Object.hasOwn(STANDARD_TLP, uuidOf(id));
}

/** Lists by id. Most hold one item, and a million arrays would not fit in memory. */
class Links {
  private readonly items = new Map<string, string | string[]>();

  add(id: string, item: string): void {
    this.items.set(id, this.items.has(id) ? [...this.of(id), item] : item);
  }

  of(id: string): string[] {
    return asTexts(this.items.get(id));
  }
}

/** What a first reading of a bundle learns, since an object may refer to any before or after it. */
export class BundleIndex {
  private readonly reports = new Map<string, JsonObject>();
  private readonly names = new Map<string, string>();
  private readonly markings = new Map(Object.entries(STANDARD_TLP));
  private readonly reportsOf = new Links();
  private readonly indicated = new Links();
  private readonly attributed = new Links();
  private readonly sharedIds = new Map<string, string>();
  private readonly indicatorMarkings = new Set<string>();
  private newest = 0;
  private author: unknown;
  hasIndicators = false;
  /** For a page of a TAXII collection: the one article that holds the indicators of all pages. */
  collection: ArticleRecord | null = null;

  learn(object: JsonObject): void {
    const [id, type] = [asWord(object.id), asWord(object.type)];
    if (type === 'report' || type === 'grouping') this.learnReport(id, object);
    else if (type === 'relationship') this.learnRelationship(object);
    else if (type === 'marking-definition') this.learnMarking(id, object);
    else if (type === 'indicator') this.learnIndicator(object);
    else if (type === COLLECTION_TYPE) this.learnCollection(object);
    else if (NAMED_TYPES.has(type) || isProfileId(id)) {
      this.names.set(id, asText(object.name) ?? '');
    }
  }

  private learnCollection({ name }: JsonObject): void {
    const title = asText(name) ?? 'TAXII collection';
    this.collection = {
      guid: guidOf(COLLECTION_TYPE),
      version: 0,
      kind: 'feed',
      title,
      published: null,
    };
  }

  private learnReport(id: string, report: JsonObject): void {
    const known = this.reports.get(id);
    if (known && modifiedAt(known) >= modifiedAt(report)) return;
    const refs = asTexts(report.object_refs);
    for (const ref of refs) this.reportsOf.add(ref, id);
    const context = refs.filter((ref) => !/^(?:indicator|relationship)--/.test(ref));
    this.reports.set(id, { ...report, object_refs: context });
  }

  private learnRelationship(object: JsonObject): void {
    if (object.revoked === true) return;
    const [from, target] = [asWord(object.source_ref), asWord(object.target_ref)];
    const to = this.sharedIds.get(target) ?? target;
    if (object.relationship_type === 'attributed-to') this.attributed.add(from, to);
    if (object.relationship_type !== 'indicates') return;
    this.sharedIds.set(to, to);
    this.indicated.add(from, to);
  }

  private learnMarking(id: string, { name, definition }: JsonObject): void {
    const tlp = findTlp(`${asText(name)} TLP:${asText(asObject(definition).tlp)}`);
    if (tlp) this.markings.set(uuidOf(id), tlp);
  }

  private learnIndicator(indicator: JsonObject): void {
    this.hasIndicators = true;
    this.newest = Math.max(this.newest, modifiedAt(indicator));
    this.author ??= indicator.created_by_ref;
    for (const ref of asTexts(indicator.object_marking_refs)) this.indicatorMarkings.add(ref);
  }

  tlpOf(object: JsonObject): Tlp | null {
    const marked = asTexts(object.object_marking_refs).map((id) => this.markings.get(uuidOf(id)));
    return strictestTlp([...marked, ...asTexts(object.labels).map(findTlp)]);
  }

  /** The strictest marking among an object and the reports that hold it. */
  inheritedTlpOf(object: JsonObject): Tlp | null {
    const reports = this.reportsOf.of(asWord(object.id)).map((id) => this.reports.get(id) ?? {});
    return strictestTlp([object, ...reports].map((each) => this.tlpOf(each)));
  }

  /** The reports that hold an object. */
  articlesOf(id: string): Pick<ArticleRecord, 'guid' | 'version'>[] {
    return [...new Set(this.reportsOf.of(id))].map((report) => ({
      guid: uuidOf(report),
      version: modifiedAt(this.reports.get(report) ?? {}),
    }));
  }

  /** The bundle has reports, and none of them holds this object. */
  isOutsideReports(id: string): boolean {
    return this.reports.size > 0 && this.reportsOf.of(id).length === 0;
  }

  /** What an indicator indicates. A campaign is a tag, and passes it on to the actor behind it. */
  targetsOf(id: string): { subjects: string[]; campaigns: string[] } {
    const targets = this.indicated.of(id);
    const campaigns = targets.filter((target) => target.startsWith('campaign--'));
    const behind = campaigns.flatMap((campaign) => this.attributed.of(campaign));
    return {
      subjects: [...targets, ...behind].filter(isProfileId).map(uuidOf),
      campaigns: this.namesOf(campaigns, 'campaign'),
    };
  }

  private namesOf(ids: string[], type: string): string[] {
    return ids.flatMap((id) => (id.startsWith(`${type}--`) && this.names.get(id)) || []);
  }

  /** A report names people and states beside its intrusion set; its indicators are the set's. */
  private subjectsOf(ids: string[]): string[] {
    const sets = ids.filter((id) => id.startsWith('intrusion-set--'));
    const named = (sets.length > 0 ? sets : ids.filter(isProfileId)).map((id) => ({
      ref: uuidOf(id),
      type: /^(?:malware|tool)--/.test(id) ? ('tool' as const) : ('actor' as const),
    }));
    const subjects = subjectsAmong(named);
    return subjects.length === 1 ? subjects : [];
  }

  toArticle(report: JsonObject): ArticleRecord {
    const refs = asTexts(report.object_refs);
    const summary = asText(report.description) ?? '';
    const labels = [...asTexts(report.report_types), ...asTexts(report.labels)];
    return {
      guid: uuidOf(report.id),
      version: modifiedAt(report),
      kind: 'report',
      title: asText(report.name) ?? 'Untitled report',
      summary,
      publisher: this.names.get(asWord(report.created_by_ref)),
      published: readTime(report.published) ?? readTime(report.created),
      tlp: this.tlpOf(report),
      tags: [...labels.filter((label) => !findTlp(label)), ...this.namesOf(refs, 'campaign')],
      references: linksOf(report),
      cves: cvesIn([summary, ...this.namesOf(refs, 'vulnerability')].join(' ')),
      revoked: report.revoked === true,
      mentions: refs.filter(isProfileId).map(uuidOf),
      subjects: this.subjectsOf(refs),
    };
  }

  allArticles(): ArticleRecord[] {
    return [...this.reports.values()].map((report) => this.toArticle(report));
  }

  /** The article that holds the indicators which no report claims. */
  looseArticle(guid: string, pathTitle: string | null, stem: string): ArticleRecord {
    const ids = [...this.names.keys()];
    const profiles = ids.filter(isProfileId);
    const onlyName = profiles.length === 1 ? this.names.get(profiles[0] ?? '') : undefined;
    const article = this.toArticle({
      name: onlyName ? `${splitAttackId(onlyName).name} indicators` : (pathTitle ?? stem),
      created_by_ref: this.author,
      object_refs: this.reports.size === 0 ? ids : [],
      // Where markings differ, each indicator keeps its own.
      object_marking_refs: this.indicatorMarkings.size === 1 ? [...this.indicatorMarkings] : [],
    });
    return { ...article, guid, kind: 'list', published: this.newest || null };
  }
}
