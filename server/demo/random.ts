export interface Random {
  /** A whole number from `min` to `max`, both included. */
  between(min: number, max: number): number;
  chance(probability: number): boolean;
  pick<Item>(items: readonly Item[]): Item;
  hex(length: number): string;
}

/** The same seed gives the same series, so that the demo is the same for everyone. */
export function seededRandom(seed: string): Random {
  const MODULUS = 2 ** 31 - 1;
  const MULTIPLIER = 48_271;
  let state = Buffer.from(seed).reduce((sum, byte) => (sum * 31 + byte) % MODULUS, 7) || 1;

  // The Lehmer generator: its products stay exact in a double.
  function next(): number {
    state = (state * MULTIPLIER) % MODULUS;
    return state / MODULUS;
  }
  const between = (min: number, max: number): number => min + Math.floor(next() * (max - min + 1));

  return {
    between,
    chance: (probability) => next() < probability,
    pick(items) {
      const item = items[between(0, items.length - 1)];
      if (item === undefined) throw new Error('There is nothing to pick from');
      return item;
    },
    hex: (length) => Array.from({ length }, () => between(0, 15).toString(16)).join(''),
  };
}
