import type { Output } from '#contract/routes.ts';
import { readArtifact, type TypedQuery } from '#contract/terms/artifacts.ts';
import { findValues } from '#contract/values/find-values.ts';
import { artifactOfTarget } from '#src/entity/project/artifact-target.ts';
import { toTarget } from '#src/entity/value/target.ts';

type Extracted = Output<'POST /api/v1/articles/extract'>['results'];

export interface Pasted {
  items: TypedQuery[];
  /** What a report only cites, or a warning list clears, each with the reason. */
  heldBack: (TypedQuery & { doubt: string })[];
  /** The lines that gave nothing. */
  skipped: string[];
}

function linesOf(text: string): string[] {
  return text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
}

/** Each line is one artifact of the chosen type. */
export function readPastedLines(text: string, type: string): Pasted {
  const items = new Map<string, TypedQuery>();
  const skipped: string[] = [];
  for (const line of linesOf(text)) {
    const read = readArtifact(line, type);
    if ('query' in read) items.set(read.query, read);
    else skipped.push(line);
  }
  return { items: [...items.values()], heldBack: [], skipped };
}

/** The artifacts in a text, given what the server read in it as it does for an article. */
export function readPastedReport(text: string, extracted: Extracted): Pasted {
  const lines = linesOf(text).map((line) => ({ line, values: findValues(line) }));
  // An article keeps its CVEs apart from its indicators, but a project holds both.
  const cves = lines.flatMap(({ values }) => values.filter(({ type }) => type === 'cve'));
  const found = [
    ...extracted,
    ...[...new Set(cves.map((cve) => cve.text))].map((value) => ({ value, doubt: null })),
  ].map(({ value, doubt }) => ({ item: artifactOfTarget(toTarget(value)), doubt }));
  return {
    items: found.flatMap(({ item, doubt }) => (doubt ? [] : item)),
    heldBack: found.flatMap(({ item, doubt }) => (doubt ? { ...item, doubt } : [])),
    skipped: lines.flatMap(({ line, values }) => (values.length > 0 ? [] : line)),
  };
}
