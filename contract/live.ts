/** How far a workspace lets Spoor reach out. Each level includes those before it. */
export const CONTACT_LEVELS = ['stored', 'third-parties', 'target'] as const;
export type ContactLevel = (typeof CONTACT_LEVELS)[number];

export const CONTACT_LABELS: Record<ContactLevel, string> = {
  stored: 'Stored data only',
  'third-parties': 'Ask third parties',
  target: 'Touch the target',
};

/** Who is at the other end of a call. A delivery goes where an admin has pointed it. */
export const PARTIES = ['provider', 'feed', 'target', 'delivery'] as const;
export type Party = (typeof PARTIES)[number];

export const CALL_OUTCOMES = [
  'started',
  'answered',
  'refused',
  'unreachable',
  'timeout',
  'failed',
] as const;
export type CallOutcome = (typeof CALL_OUTCOMES)[number];
