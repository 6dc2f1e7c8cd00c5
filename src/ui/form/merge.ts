import type { FieldValues } from 'react-hook-form';

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Those of the named fields that were edited, and what they held before, as an edit sends them. */
export function changesOf<Values extends FieldValues, Name extends keyof Values>(
  values: Values,
  base: Values,
  names: readonly Name[],
): Partial<Pick<Values, Name>> & { previous: Partial<Pick<Values, Name>> } {
  const changed = names.filter((name) => !isSame(values[name], base[name]));
  const pick = (from: Values) =>
    Object.fromEntries(changed.map((name) => [name, from[name]])) as Partial<Pick<Values, Name>>;
  return { ...pick(values), previous: pick(base) };
}

/**
 * Merges two edits of `base`, field by field. Where both changed a field differently, mine stays
 * in the form and theirs is listed under `clashes`.
 */
export function mergeEdits<Values extends FieldValues>(
  base: Values,
  mine: Values,
  theirs: FieldValues,
): { merged: Values; clashes: [name: string, theirs: unknown][] } {
  const changed = Object.entries(theirs).filter(
    ([name, value]) => !isSame(value, base[name]) && !isSame(value, mine[name]),
  );
  const isUntouched = ([name]: [string, unknown]): boolean => isSame(mine[name], base[name]);
  return {
    merged: { ...mine, ...Object.fromEntries(changed.filter(isUntouched)) },
    clashes: changed.filter((field) => !isUntouched(field)),
  };
}
