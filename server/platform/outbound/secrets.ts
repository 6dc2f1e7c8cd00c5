import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '#server/platform/errors.ts';

export const KEY_FILE = 'secret.key';
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Linked into place, so that threads racing to create it all end up with one whole key. */
function ensureKey(path: string): void {
  if (existsSync(path)) return;
  const draft = `${path}.${randomUUID()}`;
  writeFileSync(draft, randomBytes(32), { mode: 0o600, flush: true });
  try {
    linkSync(draft, path);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}

/** Encrypts a secret that must be read back, such as a provider's key, for a text column. */
export function sealSecret(dataDir: string, secret: string): string {
  const path = join(dataDir, KEY_FILE);
  ensureKey(path);
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, readFileSync(path), nonce);
  const sealed = Buffer.concat([cipher.update(secret, 'utf8'), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), sealed]).toString('base64');
}

/** Null if the key file is gone or is another one. The secret must then be entered again. */
export function openSecret(dataDir: string, sealed: string): string | null {
  const bytes = Buffer.from(sealed, 'base64');
  try {
    const key = readFileSync(join(dataDir, KEY_FILE));
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const secret = decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([secret, decipher.final()]).toString('utf8');
  } catch {
    return null;
  }
}
