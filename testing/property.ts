import fc from 'fast-check';

/** Checks a property on the same 300 generated cases every time. */
export function forAll(arbitrary, check) {
  fc.assert(
    fc.property(arbitrary, (value) => void check(value)),
    { seed: 1, numRuns: 300 },
  );
}

export const dnsNames = fc
  .tuple(
    fc.array(fc.stringMatching(/^[a-z0-9_][a-z0-9_-]{0,8}$/), { minLength: 1, maxLength: 3 }),
    fc.constantFrom('example', 'test'),
  )
  .map(([labels, suffix]) => [...labels, suffix].join('.'));

/** Text made of the pieces that the readers of values give a meaning. */
export const awkwardText = fc
  .array(
    fc.constantFrom(
      ...'a f 1 255 . : :: / @ [ ] [.] " < > % * - _ ü xn-- http:// hxxp:// example.com 192.0.2.1 ::ffff: \n'.split(
        ' ',
      ),
      ' ',
    ),
    { maxLength: 8 },
  )
  .map((pieces) => pieces.join(''));

/** Draws `[kind, fields]` from a table that gives each kind `[weight, arbitraries of its fields]`. */
export function weightedOperation(operations) {
  return fc.oneof(
    ...Object.entries(operations).map(([kind, [weight, fields]]) => ({
      weight,
      arbitrary: fc.tuple(fc.constant(kind), fc.record(fields)),
    })),
  );
}
