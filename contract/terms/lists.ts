export const LIST_FORMATS = [
  'domains',
  'addresses',
  'urls',
  'hashes',
  'hosts',
  'rpz',
  'zeek',
  'suricata',
] as const;
export type ListFormat = (typeof LIST_FORMATS)[number];

/** Why a value that meets a list's rule waits for an analyst. */
export const HOLD_REASONS = [
  'own-asset',
  'vendor-asset',
  'private',
  'popular',
  'platform',
  'covers',
  'widely-used',
] as const;
export type HoldReason = (typeof HOLD_REASONS)[number];

export const HOLD_LABELS: Record<HoldReason, string> = {
  'own-asset': 'Your asset',
  'vendor-asset': 'A vendor’s asset',
  private: 'Private address',
  popular: 'Popular site',
  platform: 'Shared platform',
  covers: 'Too wide',
  'widely-used': 'Long in use here',
};

/** `over` is left out because the list is over its size. */
export const ENTRY_STATES = ['listed', 'held', 'over'] as const;
export type EntryState = (typeof ENTRY_STATES)[number];

/** `changed` is a new marking, type or expiry of an entry that stays. */
export const LIST_EVENTS = ['entered', 'changed', 'left'] as const;
export type ListEvent = (typeof LIST_EVENTS)[number];

export const REHEARSAL_DAYS = 30;

/** The name that readers give the response policy zone. */
export const RPZ_ZONE = 'spoor.rpz';

/** A list's TAXII objects and MISP events carry it. A Spoor that follows them leaves ageing to the list. */
export const UNTIL_REVOKED_TAG = 'spoor:until-revoked';
