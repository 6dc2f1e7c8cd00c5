// A stored contact is a month's total. Events say how much of it falls inside a window.
import { DAY_MS, dayNumber } from '#contract/time.ts';
import { AppError } from '#server/platform/errors.ts';
import { contactsOf } from '#server/records/event.ts';
import type { Fact } from '#server/records/fact.ts';
import { observedDays, placeOf } from '#server/store/sightings/calendar.ts';
import type { Row, Selection, Side } from '#server/store/sightings/model.ts';
import { keyTest } from './filter.ts';
import type { EventSelection, StoredEvent } from './model.ts';
import type { EventReader } from './reader.ts';

/** Bounds the memory of one read. */
const MOST_TOTALS = 1_000_000;
const CONTACT_FIELDS = ['time', 'machine', 'way', 'inbound', 'name', 'addresses'] as const;

type ContactEvent = Pick<StoredEvent, (typeof CONTACT_FIELDS)[number] | 'source'>;

export type ContactSelection = Pick<Selection, 'sources' | 'keys' | 'attributes'> & { side: Side };

export interface Window {
  start: number;
  end: number;
}

/** `isByDay` marks a month's total that stands for days of the window which have no events. */
export type ContactRow = Row & { isByDay?: boolean };

const idOf = (fact: Fact, source: number): string =>
  `${source} ${fact.subject} ${fact.attribute} ${fact.value}`;

function eventsOf({ sources, side, keys }: ContactSelection): EventSelection {
  return side === 'subject' ? { sources, machines: keys } : { sources, hosts: keys };
}

/** The totals of the facts in some events. `days` counts every event, the rest only the window's. */
async function addUp(
  batches: AsyncIterable<ContactEvent[]>,
  { side, keys }: ContactSelection,
  { start, end }: Window,
  factsOf: (event: ContactEvent) => Fact[],
): Promise<Map<string, Row>> {
  const isSelected = keyTest(keys);
  const totals = new Map<string, Row>();
  for await (const events of batches) {
    for (const event of events) {
      const { source, time } = event;
      const { month, dayBit } = placeOf(time);
      for (const fact of factsOf(event)) {
        if (!isSelected(fact[side])) continue;
        const id = idOf(fact, source);
        let row = totals.get(id);
        if (!row) {
          row = { source, month, firstSeen: Infinity, lastSeen: 0, count: 0, days: 0, ...fact };
          totals.set(id, row);
        }
        row.days |= dayBit;
        if (time < start || time > end) continue;
        row.firstSeen = Math.min(row.firstSeen, time);
        row.lastSeen = Math.max(row.lastSeen, time);
        row.count++;
      }
    }
    if (totals.size > MOST_TOTALS) {
      throw new AppError(
        'too_large',
        `This window holds more than ${MOST_TOTALS.toLocaleString('en')} contacts. Look up a smaller block, or choose a shorter time.`,
      );
    }
  }
  return totals;
}

/** The addresses that DNS answers gave our machines, which only events hold. */
export async function answerRows(
  events: EventReader,
  selection: ContactSelection,
  window: Window,
): Promise<Row[]> {
  const batches = events.scan(
    { ...eventsOf(selection), ...window, ways: ['answer'] },
    CONTACT_FIELDS,
  );
  const totals = await addUp(batches, selection, window, ({ machine, addresses }) =>
    addresses.map((value) => ({ kind: 'contact', subject: machine, attribute: 'answer', value })),
  );
  return [...totals.values()];
}

/** Returns what cuts a month's total down to a window, or gives null if none of it is inside. */
export function windowCutter(
  events: EventReader,
  selection: ContactSelection,
  window: Window,
): (row: Row) => Promise<ContactRow | null> {
  const [firstDay, lastDay] = [dayNumber(window.start), dayNumber(window.end)];
  const months = new Map<number, Map<string, Row>>();
  const firstEvents = new Map<number, number>();

  /** Whole days are read, to tell a contact at another hour from one that has no events. */
  async function readMonth(month: number): Promise<Map<string, Row>> {
    const start = Math.max(firstDay * DAY_MS, Date.UTC(1970, month - 1970 * 12));
    const end = Math.min((lastDay + 1) * DAY_MS, Date.UTC(1970, month + 1 - 1970 * 12)) - 1;
    const batches = events.scan({ ...eventsOf(selection), start, end }, CONTACT_FIELDS);
    const totals = await addUp(batches, selection, window, contactsOf);
    months.set(month, totals);
    return totals;
  }

  async function readFirstEvent(source: number): Promise<number> {
    const [first] = await events.coverage({ sources: [source] });
    firstEvents.set(source, first?.firstSeen ?? Infinity);
    return first?.firstSeen ?? Infinity;
  }

  return async (row) => {
    const days = observedDays(row).filter((day) => day >= firstDay && day <= lastDay);
    if (days.length === 0) return null;

    const total = (months.get(row.month) ?? (await readMonth(row.month))).get(
      idOf(row, row.source),
    );
    // An upgrade or retention makes a source's events begin in the middle of a day.
    const since = firstEvents.get(row.source) ?? (await readFirstEvent(row.source));
    const isCut = Math.max(row.firstSeen, window.start) < since && days.includes(dayNumber(since));
    const hasEvents = (day: number): boolean =>
      !!total && !!(total.days & placeOf(day * DAY_MS).dayBit);

    if (!total || isCut || !days.every(hasEvents)) return { ...row, isByDay: true };
    return total.count > 0 ? total : null;
  };
}
