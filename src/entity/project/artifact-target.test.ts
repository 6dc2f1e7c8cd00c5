import { expect, test } from 'vitest';
import { toTarget } from '#src/entity/value/target.ts';
import { artifactOfTarget, targetOfArtifact } from './artifact-target.ts';

const SHA1 = 'ab'.repeat(20);

test.each([
  [toTarget('example.com'), 'domain'],
  [toTarget('192.0.2.0/24'), 'cidr'],
  [toTarget(SHA1), 'hash_sha1'],
  [toTarget(SHA1, 'certificate'), 'certificate_sha1'],
  [toTarget('ab'.repeat(32), 'certificate'), 'certificate_sha256'],
  [toTarget('session.id', 'cookie'), 'cookies_name'],
  [toTarget('UA-1-1', 'tracker'), 'tracker'],
  [
    toTarget('Sales', 'certificate-field', 'subjectOrganizationUnitName'),
    'certificate_subjectorganizationunit',
  ],
])('%o becomes a %s, which pivots to the same page', (target, type) => {
  const artifact = artifactOfTarget(target);
  expect(artifact).toEqual({ query: target.text, type });
  expect(targetOfArtifact(artifact)).toEqual(target);
});

test('text with no type of its own is kept as it is', () => {
  expect(artifactOfTarget({ text: 'v=spf1 -all' })).toEqual({
    query: 'v=spf1 -all',
    type: 'other',
  });
});
