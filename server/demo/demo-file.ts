import type { Vantage } from '#contract/terms/sources.ts';

/** Read by the real importers, into a source whose name gains the prefix `demo-`. */
export interface DemoFile {
  name: string;
  content: string;
  source?: string;
  vantage?: Vantage;
}

export function jsonLines(objects: object[]): string {
  return objects.map((object) => `${JSON.stringify(object)}\n`).join('');
}
