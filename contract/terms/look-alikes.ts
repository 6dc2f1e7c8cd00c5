export const LOOK_ALIKE_REASONS = [
  'misspelling',
  'look-alike-characters',
  'added-words',
  'other-suffix',
  'split',
  'subdomain',
] as const;
export type LookAlikeReason = (typeof LOOK_ALIKE_REASONS)[number];
