export interface Ranking {
  name: string;
  rank: number;
  /** It is the first sound row, with which a new list takes the place of the last. */
  opensList: boolean;
}

declare module '#server/records/sink.ts' {
  interface ReferenceRecords {
    ranking: Ranking;
  }
}
