/** How far a workspace lets Spoor reach out. Each level includes those before it. */
export const CONTACT_LEVELS = ['stored', 'third-parties', 'target'] as const;
export type ContactLevel = (typeof CONTACT_LEVELS)[number];

export const CONTACT_LABELS: Record<ContactLevel, string> = {
  stored: 'Stored data only',
  'third-parties': 'Ask third parties',
  target: 'Touch the target',
};

/** Who is at the other end of a call. A delivery goes where an admin has pointed it. */
export const PARTIES = ['provider', 'feed', 'target', 'delivery', 'sign-in'] as const;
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

/** What a provider can tell. A route asks only those whose answers it would show. */
export const TOPICS = ['dns', 'registration', 'certificates', 'hosts'] as const;
export type Topic = (typeof TOPICS)[number];

/** A question to a provider is in one of the first three until it has an outcome. */
export const ANSWER_STATES = [
  'queued',
  'asking',
  'storing',
  'found',
  'empty',
  'cut-short',
  'rate-limited',
  'needs-key',
  'failed',
  'not-asked',
] as const;
export type AnswerState = (typeof ANSWER_STATES)[number];

export function isUnderWay(state: AnswerState): boolean {
  return state === 'queued' || state === 'asking' || state === 'storing';
}

/** `target` stands for Spoor's own DNS queries, handshakes and page fetches. */
export const LIVE_KINDS = ['provider', 'target', 'feed', 'folder'] as const;
export type LiveKind = (typeof LIVE_KINDS)[number];

/** `held` is on, but kept from calling by the contact level. */
export const HEALTH_STATES = [
  'off',
  'needs-key',
  'held',
  'unused',
  'running',
  'ok',
  'stale',
  'failing',
] as const;
export type Health = (typeof HEALTH_STATES)[number];
