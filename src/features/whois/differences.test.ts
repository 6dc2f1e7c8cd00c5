import { expect, test } from 'vitest';
import { CONTACT_ROLES } from '#contract/terms/registration.ts';
import { compareRecords } from './differences.ts';

const contacts = Object.fromEntries(CONTACT_ROLES.map((role) => [role, {}]));
const record = (domainStatus) => ({ ...contacts, dates: {}, domainStatus });

test.each([
  ['clientUpdateProhibited', 'client update prohibited', []],
  ['ok', 'active', []],
  ['clientHold,serverHold', 'client hold,pending delete', ['serverHold', 'pending delete']],
])('from the status %s to %s, %j changed', (before, after, changed) => {
  expect(compareRecords(record(before), record(after))).toMatchObject([{ changed }]);
});
