import { readArtifact, type TypedQuery } from '#contract/terms/artifacts.ts';
import { findValues } from '#contract/values/find-values.ts';
import { artifactOfTarget } from '#src/entity/project/artifact-target.ts';

export interface Pasted {
  items: TypedQuery[];
  /** The lines that gave nothing. */
  skipped: string[];
}

/** With a type, each line is one artifact. Without, values are picked out of any text. */
export function readPasted(text: string, type: string): Pasted {
  const items = new Map<string, TypedQuery>();
  const skipped: string[] = [];
  for (const line of text.split(/[\r\n]+/).flatMap((each) => each.trim() || [])) {
    const found = type
      ? [readArtifact(line, type)].filter((read) => 'query' in read)
      : findValues(line).map(artifactOfTarget);
    if (found.length === 0) skipped.push(line);
    for (const item of found) items.set(item.query, item);
  }
  return { items: [...items.values()], skipped };
}
