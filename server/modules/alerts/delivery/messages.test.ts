import { expect, test } from 'vitest';
import { slackBody } from './messages.ts';

test('a Slack message stays within what Slack shows, and counts the alerts that it leaves out', () => {
  const alert = { title: 'A TXT record changed', before: [], after: ['&'.repeat(2000)] };
  const alerts = Array.from({ length: 20 }, (_, id) => ({ ...alert, id: id + 1 }));
  const { text } = JSON.parse(slackBody({ id: 'm', baseUrl: 'https://spoor.example', alerts }));
  expect(text.length).toBeLessThan(40_000);
  expect(text.split(alert.title)).toHaveLength(6);
  expect(text).toMatch(/15 more in the inbox>$/);
});
