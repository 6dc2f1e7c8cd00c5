import type { ProfileType } from '#contract/terms/intel.ts';
import { readTime } from '#contract/time.ts';
import { webLinks } from '#server/importers/intel/indicator-values.ts';
import { asObjects, asText, asTexts, asWord, type JsonObject } from '#server/lib/json.ts';
import type { ProfileRecord, RelationRecord } from '#server/records/intel.ts';

const RELATIONS = ['uses', 'attributed-to', 'variant-of'] as const;
const PROFILE_ID = /^(?:intrusion-set|threat-actor|malware|tool)--/;

/** `malware--<uuid>` without its type. */
export function uuidOf(id: unknown): string {
  return asWord(id).replace(/^.*--/, '');
}

export function isProfileId(id: string): boolean {
  return PROFILE_ID.test(id);
}

export function modifiedAt(object: JsonObject): number {
  return readTime(object.modified) ?? readTime(object.created) ?? 0;
}

export function linksOf(object: JsonObject): string[] {
  return webLinks(asObjects(object.external_references).map(({ url }) => asText(url)));
}

function isWithdrawn(object: JsonObject): boolean {
  return object.revoked === true || object.x_mitre_deprecated === true;
}

function profileType(object: JsonObject): ProfileType {
  if (object.type === 'intrusion-set' || object.type === 'threat-actor') return 'actor';
  const kinds = asTexts(object.malware_types ?? object.labels);
  return kinds.includes('backdoor') || kinds.includes('remote-access-trojan') ? 'backdoor' : 'tool';
}

/** An intrusion set, threat actor, malware or tool. `bundle` stands in for an unnamed author. */
export function toProfile(object: JsonObject, bundle: string): ProfileRecord | null {
  const name = asText(object.name)?.trim();
  if (!name) return null;
  const attackId = asObjects(object.external_references)
    .filter(({ source_name }) => /^mitre-.*attack$/.test(asWord(source_name)))
    .flatMap(({ external_id }) => asTexts(external_id));
  const traits = [
    object.primary_motivation,
    object.threat_actor_types,
    object.malware_types,
    object.tool_types,
    object.labels,
    object.x_mitre_platforms,
  ];
  return {
    ref: uuidOf(object.id),
    type: profileType(object),
    name,
    catalogue: attackId.length > 0 ? 'MITRE ATT&CK' : (asText(object.created_by_ref) ?? bundle),
    modified: modifiedAt(object),
    aliases: [...asTexts(object.aliases ?? object.x_mitre_aliases), ...attackId],
    description: (asText(object.description) ?? '').replace(/ ?\(Citation: [^)]*\)/g, ''),
    tags: traits.flatMap(asTexts).filter((tag) => tag !== object.type),
    references: linksOf(object),
    revoked: isWithdrawn(object),
  };
}

/** Null unless the relationship joins two profiles. */
export function toRelation(object: JsonObject): RelationRecord | null {
  const kind = RELATIONS.find((each) => each === object.relationship_type);
  const [from, to] = [asWord(object.source_ref), asWord(object.target_ref)];
  if (!kind || !isProfileId(from) || !isProfileId(to)) return null;
  const [modified, revoked] = [modifiedAt(object), isWithdrawn(object)];
  return { from: uuidOf(from), to: uuidOf(to), kind, modified, revoked };
}
