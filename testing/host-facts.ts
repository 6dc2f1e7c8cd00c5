import { readComponent } from '#server/records/components.ts';
import { textKey } from '#server/records/keys.ts';

function shownValue({ kind, value }) {
  if (kind !== 'component') return value;
  const { label, version } = readComponent(textKey(value));
  return `${label} ${version ?? ''}`.trim();
}

/** The distinct sightings of one kind that a file gave, each as `subject attribute value`. */
export function factsOf(result, kind) {
  const lines = result.sightings
    .filter((sighting) => sighting.kind === kind)
    .map((sighting) => `${sighting.subject} ${sighting.attribute} ${shownValue(sighting)}`);
  return [...new Set(lines)];
}

export function bodiesOf(result, kind) {
  return result.documents.filter((document) => document.kind === kind).map(({ body }) => body);
}
