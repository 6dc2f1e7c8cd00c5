import { pages } from '#contract/pages.ts';
import type { Alert } from '#contract/routes/casework/alerts.ts';
import { defang } from '#contract/values/defang.ts';
import { readValue } from '#contract/values/values.ts';

/** What one delivery carries. A test has no alerts. */
export interface Message {
  id: string;
  baseUrl: string;
  alerts: Alert[];
}

const TEST_TEXT = 'This is a test from Spoor. Alerts will arrive here.';
const MOST_VALUES = 50;
const MOST_IN_CHAT = 20;
const MOST_CHAT_CHARACTERS = 1500;
/** Slack cuts a message at 40,000 characters without a word. The rest is for the closing link. */
const MOST_MESSAGE_CHARACTERS = 39_000;

function listOf(values: string[]): string {
  const more = values.length - MOST_VALUES;
  return values.slice(0, MOST_VALUES).join(', ') + (more > 0 ? `, and ${more} more` : '');
}

export function describeChange({ before, after }: Alert): string[] {
  // What is new comes first, so that it is never what a long list leaves out.
  const earlier = new Set(before);
  const newFirst = after.toSorted((a, b) => Number(earlier.has(a)) - Number(earlier.has(b)));
  return [
    ...(before.length > 0 ? [`Before: ${listOf(before)}`] : []),
    ...(after.length > 0
      ? [`After: ${listOf(after.length > MOST_VALUES ? newFirst : after)}`]
      : []),
  ];
}

/** Keeps collected text on one line, and mail and chat programs from making links of it. */
function disarm(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]+/gu, ' ').replace(/[^\s,“”]*\.[^\s,“”]+/g, (word) => {
    const isLinkable = readValue(word) !== null || /:\/\/|\.[a-z]{2}/i.test(word);
    return isLinkable ? defang(word) : word;
  });
}

function alertUrl(baseUrl: string, { id }: Alert): string {
  return baseUrl + pages.alerts(id);
}

function detailsOf(alert: Alert): string[] {
  const project = alert.project ? [`Project: ${alert.project.name}`] : [];
  return [...describeChange(alert), ...project].map(disarm);
}

export function jsonBody({ id, baseUrl, alerts }: Message): string {
  return JSON.stringify({
    id,
    type: alerts.length > 0 ? 'alerts' : 'test',
    alerts: alerts.map((alert) => ({
      ...alert,
      link: baseUrl + alert.link,
      url: alertUrl(baseUrl, alert),
    })),
  });
}

/** Slack reads `<…>` as a link or a mention. */
const escapeForSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export function slackBody({ baseUrl, alerts }: Message): string {
  const entries = alerts.slice(0, MOST_IN_CHAT).map((alert) => {
    const details = escapeForSlack(detailsOf(alert).join('\n').slice(0, MOST_CHAT_CHARACTERS));
    return `<${alertUrl(baseUrl, alert)}|${escapeForSlack(disarm(alert.title).slice(0, MOST_CHAT_CHARACTERS))}>\n${details}`;
  });
  while (entries.length > 1 && entries.join('\n\n').length > MOST_MESSAGE_CHARACTERS) entries.pop();
  const more = alerts.length - entries.length;
  if (more > 0) entries.push(`<${baseUrl}${pages.alerts()}|${more} more in the inbox>`);
  return JSON.stringify({ text: entries.join('\n\n') || TEST_TEXT, unfurl_links: false });
}

export function mailOf({ baseUrl, alerts }: Message): { subject: string; text: string } {
  const [first] = alerts;
  if (!first) return { subject: '[Spoor] Test', text: TEST_TEXT };
  const more = alerts.length > 1 ? `, and ${alerts.length - 1} more` : '';
  const entries = alerts.map((alert) =>
    [disarm(alert.title), ...detailsOf(alert), alertUrl(baseUrl, alert)].join('\n  '),
  );
  const footer = `Choose which alerts you get: ${baseUrl}${pages.settings('notifications')}`;
  return {
    subject: `[Spoor] ${disarm(first.title)}${more}`,
    text: [...entries, footer].join('\n\n'),
  };
}
