import { readdirSync } from 'node:fs';
import { startInstance } from './instance.ts';

/** A word that is in the first tenant's data, and in no example. */
export const SECRET = 'confidential';

/**
 * An offline instance, filled by each module's `access.fixture.ts`. A fixture stores data that holds
 * `SECRET`, and returns for each of its routes an example: an input that aims at that data.
 */
export async function startPopulated() {
  const instance = await startInstance({ offline: true });
  const examples = {};
  const server = new URL('../server/', import.meta.url);
  const fixtures = readdirSync(server, { recursive: true }).filter((file) =>
    file.endsWith('access.fixture.ts'),
  );
  for (const file of fixtures.sort()) {
    const { seedAccess } = await import(new URL(file, server).pathname);
    Object.assign(examples, await seedAccess(instance, SECRET));
    await instance.settled();
  }

  /** Calls a declared route with its example, and these `fields` laid over it. */
  const send = (caller, { key, route }, { fields = {}, ...options } = {}) =>
    caller.request(
      key,
      { ...examples[key], ...fields },
      { ...options, file: route.upload ? 'x' : undefined },
    );
  return { instance, examples, send };
}
