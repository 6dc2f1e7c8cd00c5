import { comparableStatus, CONTACT_FIELDS, CONTACT_ROLES } from '#contract/terms/registration.ts';
import { readTime } from '#contract/time.ts';
import { type Registration, withGapsFilled } from '#server/records/registrations/registration.ts';
import type { StoredDocument } from '#server/store/sightings/model.ts';

/** A registration as it stood over a period. */
export interface Version extends Registration {
  sources: number[];
  firstSeen: number;
  lastSeen: number;
}

/** The raw text differs each time that a registry is asked, if only in its time stamp. */
function contentOf(record: Registration): string {
  const { range, label, registrar, whoisServer, registered, updated, expires } = record;
  return JSON.stringify([
    [range, label, registrar, whoisServer, registered, updated, expires, record.nameServers],
    record.statuses.map(comparableStatus).sort(),
    CONTACT_ROLES.map((role) => CONTACT_FIELDS.map((field) => record.contacts[role]?.[field])),
  ]);
}

/** What a registrar did not tell this time stands as it was, unless the name was registered anew. */
function completed(record: Registration, earlier: Version | undefined): Registration {
  if (!record.partial || !earlier) return record;
  const isAnew = (readTime(record.registered) ?? 0) > earlier.lastSeen;
  return isAnew ? record : withGapsFilled(record, earlier);
}

function continues(earlier: Version, record: Registration): boolean {
  const known = earlier.partial ? withGapsFilled(earlier, record) : earlier;
  return contentOf(known) === contentOf(record);
}

/** Makes one version of each run of documents that say the same. Both are newest first. */
export function toVersions(documents: readonly StoredDocument<Registration>[]): Version[] {
  const versions: Version[] = [];
  for (const { body, source, firstSeen, lastSeen } of documents.toReversed()) {
    const earlier = versions.at(-1);
    const version = { ...completed(body, earlier), sources: [source], firstSeen, lastSeen };
    if (earlier && continues(earlier, version)) {
      version.firstSeen = Math.min(firstSeen, earlier.firstSeen);
      version.sources = [...new Set([source, ...earlier.sources])];
      versions.pop();
    }
    versions.push(version);
  }
  return versions.reverse();
}
