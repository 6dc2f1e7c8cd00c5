export const ALERT_KINDS = [
  'monitor',
  'match',
  'finding',
  'look-alike',
  'fix',
  'sensor',
  'feed',
  'list',
] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

export const ALERT_KIND_LABELS: Record<AlertKind, string> = {
  monitor: 'Monitor',
  match: 'Intelligence match',
  finding: 'High-priority finding',
  'look-alike': 'Look-alike',
  fix: 'Assigned or overdue fix',
  sensor: 'Silent sensor',
  feed: 'Stale feed',
  list: 'List',
};

/** The team shares an alert's state, so that nobody looks into it twice. */
export const ALERT_STATES = ['new', 'acknowledged', 'dismissed'] as const;
export type AlertState = (typeof ALERT_STATES)[number];

/** What an alert's before and after hold: names or addresses, certificates' ids, or plain text. */
export const ALERT_CONTENTS = ['hosts', 'certificates', 'text'] as const;
export type AlertContent = (typeof ALERT_CONTENTS)[number];

export const FREQUENCIES = ['immediate', 'daily'] as const;
export type Frequency = (typeof FREQUENCIES)[number];

/** When daily deliveries go out, in UTC. */
export const DIGEST_HOUR = 7;

export const WEBHOOK_FORMATS = ['json', 'slack'] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];

export const MAIL_SECURITIES = ['starttls', 'tls', 'none'] as const;
export type MailSecurity = (typeof MAIL_SECURITIES)[number];

/** `skipped`: by its turn, the recipient was gone or could no longer see any of its alerts. */
export const DELIVERY_STATES = ['waiting', 'delivered', 'failed', 'skipped'] as const;
export type DeliveryState = (typeof DELIVERY_STATES)[number];

export const MAIL_AUTHENTICATIONS = ['password', 'oauth2'] as const;
export type MailAuthentication = (typeof MAIL_AUTHENTICATIONS)[number];
