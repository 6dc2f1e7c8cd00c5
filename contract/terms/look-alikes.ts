export const LOOK_ALIKE_REASONS = [
  'misspelling',
  'look-alike-characters',
  'added-words',
  'other-suffix',
  'split',
  'subdomain',
] as const;
export type LookAlikeReason = (typeof LOOK_ALIKE_REASONS)[number];

export const LOOK_ALIKE_REASON_LABELS: Record<LookAlikeReason, string> = {
  misspelling: 'Misspelling',
  'look-alike-characters': 'Look-alike characters',
  'added-words': 'Added words',
  'other-suffix': 'Other suffix',
  split: 'Split name',
  subdomain: 'Someone else’s subdomain',
};

export const LOOK_ALIKE_STATES = ['new', 'hostile', 'harmless', 'ours'] as const;
export type LookAlikeState = (typeof LOOK_ALIKE_STATES)[number];

/** What makes a look-alike dangerous, gravest first. */
export const LOOK_ALIKE_SIGNS = [
  'reached',
  'our-trackers',
  'loads-from-us',
  'registered-lately',
  'resolves',
  'takes-mail',
  'certificate',
  'reported',
] as const;
export type LookAlikeSign = (typeof LOOK_ALIKE_SIGNS)[number];

export const LOOK_ALIKE_SIGN_LABELS: Record<LookAlikeSign, string> = {
  reached: 'Reached by your machines',
  'our-trackers': 'Serves your trackers',
  'loads-from-us': 'Loads from your hosts',
  'registered-lately': 'Registered lately',
  resolves: 'Resolves',
  'takes-mail': 'Takes mail',
  certificate: 'Has a certificate',
  reported: 'Reported',
};

export const WATCH_ORIGINS = ['seed', 'brand', 'added'] as const;
export type WatchOrigin = (typeof WATCH_ORIGINS)[number];

export const LOOK_ALIKE_SEARCHES = ['certificates', 'new-domains', 'permutations'] as const;
export type LookAlikeSearch = (typeof LOOK_ALIKE_SEARCHES)[number];
