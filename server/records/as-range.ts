import type { Key } from './keys.ts';

/** A range of addresses that one autonomous system announces, or that none does. */
export interface AsRange {
  first: Key;
  last: Key;
  /** 0 if the range is not routed. */
  asn: number;
  name: string | null;
  country: string | null;
}

declare module '#server/records/sink.ts' {
  interface ReferenceRecords {
    'as-range': AsRange;
  }
}
