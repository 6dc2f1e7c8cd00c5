import type { ProfileType } from '#contract/terms/intel.ts';
import { type EntryImporter, UnreadableFile } from '#server/importers/importer.ts';
import { webLinks } from '#server/importers/intel/indicator-values.ts';
import { readJsonDocument } from '#server/importers/intel/json-document.ts';
import { headHasKeys } from '#server/importers/json.ts';
import {
  asNumber,
  asObject,
  asObjects,
  asText,
  asTexts,
  type JsonObject,
} from '#server/lib/json.ts';
import { mentionOf, type ProfileRecord, splitAttackId } from '#server/records/intel.ts';
import { Rejection } from '#server/records/sink.ts';

const TYPE_OF_GALAXY: [RegExp, ProfileType][] = [
  [/threat-actor|intrusion-set|activity-group|^groups$/, 'actor'],
  [/^(?:backdoor|rat)$/, 'backdoor'],
  [/tool|malware|malpedia|ransomware|botnet|banker|stealer|exploit-kit|android|wiper/, 'tool'],
];
const TRAITS = ['cfr-type-of-incident', 'cfr-target-category', 'targeted-sector', 'type'];

/** Undefined for a galaxy of something else, such as techniques or countries. */
export function typeOfGalaxy(galaxy: string): ProfileType | undefined {
  return TYPE_OF_GALAXY.find(([pattern]) => pattern.test(galaxy))?.[1];
}

/** A cluster as a passing mention. */
export function clusterProfile(type: ProfileType, cluster: JsonObject): ProfileRecord {
  const written = asText(cluster.value)?.trim();
  if (!written) throw new Rejection('the cluster has no value');
  const { name, attackId } = splitAttackId(written);
  const meta = asObject(cluster.meta);
  const countries = asTexts(meta.country).filter((code) => /^[a-z]{2}$/i.test(code));
  return {
    ...mentionOf(type, name),
    aliases: [...asTexts(meta.synonyms), ...asTexts(attackId)],
    description: asText(cluster.description) ?? '',
    countries: countries.map((code) => code.toLowerCase()),
    tags: TRAITS.flatMap((trait) => asTexts(meta[trait])),
    references: webLinks(asTexts(meta.refs)),
  };
}

export const mispGalaxy: EntryImporter = {
  name: 'misp-galaxy',
  label: 'MISP galaxy',
  howTo: 'Take a file of actors or software from clusters/ in the misp-galaxy repository.',
  source: { name: 'misp-galaxy', kind: 'feed' },
  reads: 'entries',
  detect: (head) => headHasKeys(head, 'values', 'uuid', 'value', 'authors'),

  async *entries(file, sink) {
    const galaxy = await readJsonDocument(file);
    const galaxyType = asText(galaxy.type) ?? 'unnamed';
    const type = typeOfGalaxy(galaxyType);
    if (!type) {
      throw new UnreadableFile(`The galaxy "${galaxyType}" lists neither actors nor software.`);
    }

    const read = (cluster: JsonObject): void => {
      const profile = clusterProfile(type, cluster);
      const ref = asText(cluster.uuid) ?? profile.ref;
      sink.reference('profile', {
        ...profile,
        ref,
        catalogue: `MISP galaxy ${galaxyType}`,
        modified: asNumber(galaxy.version) ?? 0,
        revoked: cluster.revoked === true,
      });
      for (const related of asObjects(cluster.related)) {
        const [other, kind] = [asText(related['dest-uuid']), related.type];
        if (!other) continue;
        if (kind === 'used-by') sink.reference('relation', { from: other, to: ref, kind: 'uses' });
        if (kind === 'uses' || kind === 'variant-of') {
          sink.reference('relation', { from: ref, to: other, kind });
        }
      }
    };
    for (const [index, cluster] of asObjects(galaxy.values).entries()) {
      yield { position: `cluster ${index + 1}`, read: () => read(cluster) };
    }
  },
};
