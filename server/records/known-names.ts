import { nameKey } from './keys.ts';
import type { Sink } from './sink.ts';

/** Records that these names exist. A text that is no name is passed over. */
export function addNames(sink: Sink, names: Iterable<string>, time: number | null): void {
  for (const name of names) {
    const key = nameKey(name);
    if (key) sink.sighting({ kind: 'name', subject: key, attribute: '', value: key, time });
  }
}
