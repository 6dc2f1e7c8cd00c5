import { expect, test } from 'vitest';
import { checkOut, installNode, shell } from './checkouts.ts';

test('npm test passes on Node 24, in a fresh clone of the last commit', async () => {
  const { env } = await installNode(24);
  const clone = await checkOut('HEAD');
  expect(await shell(clone, 'node --version', env)).toMatch(/^v24\./);
  expect(await shell(clone, 'npm test', { ...env, NO_COLOR: '1' })).toMatch(/Tests +\d+ passed/);
});
