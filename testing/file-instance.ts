import { afterAll, beforeAll } from 'vitest';
import { startInstance } from './instance.ts';

/** One server for all the tests of a file. The object is filled in before the first of them. */
export function instanceForFile(options = undefined) {
  const instance = {};
  beforeAll(async () => void Object.assign(instance, await startInstance(options)));
  afterAll(() => instance.stop());
  return instance;
}
