import { familiesIn, type SystemFamily } from '#server/records/products/operating-systems.ts';

/** Whether a host runs on one of these platforms. Null where either side is unknown. */
export function runsOn(
  platforms: readonly string[],
  systems: readonly SystemFamily[],
): boolean | null {
  const wanted = platforms.map(familiesIn);
  if (systems.length === 0) return null;
  if (systems.every((system) => wanted.flat().includes(system))) return true;
  const isPossible = wanted.some(
    (families) => families.length === 0 || families.some((each) => systems.includes(each)),
  );
  return isPossible ? null : false;
}
