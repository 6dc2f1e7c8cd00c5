import type { EventRecord } from '#contract/routes/intel/events.ts';
import type { Classification } from '#contract/terms/classification.ts';
import { subjectOf } from '#contract/terms/events.ts';
import { readValue } from '#contract/values/values.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { loadVerdicts } from '#server/modules/intel/reputation/verdict.ts';

/** Adds the verdict of the URL, name or address that each event dealt with. */
export async function withVerdicts<Event extends EventRecord>(
  intel: IntelView,
  events: readonly Event[],
): Promise<(Event & { verdict: Classification })[]> {
  const values = events.map((event) => readValue(subjectOf(event) ?? ''));
  const distinct = new Map(values.flatMap((value) => (value ? [[value.text, value]] : [])));
  const verdictOf = await loadVerdicts(intel, [...distinct.values()]);
  return events.map((event, index) => ({
    ...event,
    verdict: verdictOf(values[index]?.text ?? '').verdict,
  }));
}
