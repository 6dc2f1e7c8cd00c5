import { readTime } from '#contract/time.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';

/** As routes take it: UTC days or times, both ends included. */
export interface TimeRange {
  start?: string;
  end?: string;
}

const readable = (time?: string): string | undefined =>
  time?.replace('T', ' ').replace(/(?:\.\d+)?Z$/, '');

export function describeRange(range: TimeRange): string {
  const [start, end] = [readable(range.start), readable(range.end)];
  const isOneDay = start?.includes(' ') && start.slice(0, 11) === end?.slice(0, 11);
  if (isOneDay && start !== end) return `${start} to ${end?.slice(11)}`;
  if (start && end) return start === end ? start : `${start} to ${end}`;
  if (start) return `Since ${start}`;
  return end ? `Until ${end}` : 'All time';
}

/** The page's one time range, kept in the URL. Spread it into a route's input. */
export function useTimeRange(): [TimeRange, (range: TimeRange) => void] {
  const [params, change] = useUrlState();
  const read = (name: string): string | undefined => {
    const text = params.get(name);
    return text && readTime(text) !== null ? text : undefined;
  };

  function setRange({ start, end }: TimeRange): void {
    const pageNumbers = [...params.keys()].filter((name) => /(^|\.)page$/.test(name));
    change({ ...Object.fromEntries(pageNumbers.map((name) => [name, undefined])), start, end });
  }
  return [{ start: read('start'), end: read('end') }, setRange];
}
