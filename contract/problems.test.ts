import { expect, test } from 'vitest';
import { z } from 'zod';
import { problemSentence, wordIssue } from './problems.ts';

const schema = z.object({
  tags: z.array(z.object({ name: z.string().min(1).max(100) })).max(1),
  queries: z.array(z.string().min(1, 'Enter a value')),
  retentionDays: z.int().min(1),
  from: z.email(),
  either: z.union([z.boolean(), z.number()]),
});

test.each([
  [{ tags: [{ name: 'x'.repeat(101) }] }, 'The name of tag 1 can have at most 100 characters'],
  [{ tags: [{ name: '' }] }, 'The name of tag 1 must not be empty'],
  [{ tags: [{}] }, 'The name of tag 1 is required'],
  [{ tags: [{ name: 'a' }, { name: 'b' }] }, 'Tags can have at most 1 item'],
  [{ queries: ['a', ''] }, 'Query 2: Enter a value'],
  [{ retentionDays: 0 }, 'Retention days must be at least 1'],
  [{ retentionDays: 1.5 }, 'Retention days must be a whole number'],
  [{ from: 'nobody' }, 'From must be an e-mail address'],
  [{ either: 'a' }, 'Either is in none of the accepted forms'],
])('words the problem with %j', (input, sentence) => {
  const [issue] = schema.partial().safeParse(input, { error: wordIssue }).error.issues;
  expect(problemSentence(issue.path.join('.'), issue.message)).toBe(sentence);
});
