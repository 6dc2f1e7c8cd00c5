import { toIsoTime } from '#contract/time.ts';

/** Sightings or spans of one kind, each as `subject attribute value`. */
export function statements(facts, kind = 'dns') {
  return facts
    .filter((fact) => fact.kind === kind)
    .map(({ subject, attribute, value }) => `${subject} ${attribute} ${value}`);
}

/** How often and when the sightings say one thing. */
export function tally(sightings, subject, value) {
  const found = sightings.filter((seen) => seen.subject === subject && seen.value === value);
  const times = found.map(({ time }) => time).sort((one, other) => one - other);
  return { count: found.length, first: toIsoTime(times[0]), last: toIsoTime(times.at(-1)) };
}

export function jsonLines(...objects) {
  return objects.map((object) => `${JSON.stringify(object)}\n`).join('');
}
